export const engineKeys = {};
