ARG NODE_VERSION=22

# The full image has the compiler that SQLite needs on a Node older than 22.14. A newer one uses the shipped binary.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /opt/tickwell
COPY . .
RUN npm run setup && npm prune --omit=dev --ignore-scripts && rm -rf src scripts tsconfig*.json

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=build /opt/tickwell /opt/tickwell
RUN ln -s /opt/tickwell/dist/cli/main.js /usr/local/bin/tickwell && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production TICKWELL_HOST=0.0.0.0 TICKWELL_DATA=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8080/tcp 8080/udp 9999/tcp 9999/udp
ENTRYPOINT ["tickwell"]
CMD ["serve"]
