export const runPath = (id: string) => `/transcripts/${id}`;

export const replayPath = (id: string) => `${runPath(id)}/replay`;

export const comparisonPath = (id: string) => `/comparisons/${id}`;

export const batchPath = (id: string) => `/batches/${id}`;
