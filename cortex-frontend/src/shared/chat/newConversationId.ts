// Not `randomUUID`, which plain HTTP lacks.
export const newConversationId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
