const UNTRUSTED = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;

/** Whether an error has one of the codes that Node gives a certificate which is untrusted, expired or for another name. */
export const refusesCertificate = (error?: { code?: string }): boolean => /CERT|SIGNATURE/.test(error?.code ?? '');

/** Why Node refused a server's certificate, if that is what the error says, and it can be mended at this end. */
export function certificateFault(error: unknown): { kind: 'authority' | 'name'; text: string } | undefined {
  const { code = '', host, cert } = error as { code?: string; host?: string; cert?: { subjectaltname?: string } };
  if (UNTRUSTED.test(code)) return { kind: 'authority', text: 'its certificate is from no trusted authority' };
  if (code !== 'ERR_TLS_CERT_ALTNAME_INVALID') return undefined;
  const names = cert?.subjectaltname ? `, but for ${cert.subjectaltname}` : '';
  return { kind: 'name', text: `its certificate is not for ${host}${names}` };
}
