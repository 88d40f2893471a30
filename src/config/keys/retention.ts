export const retentionKeys = {};
