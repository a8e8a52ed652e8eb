/**
 * The version of a data folder: the number of migrations that it has had. It stands apart from them, so that only the
 * store's thread has to load the query builder.
 */
export const DATA_FORMAT = 12;
