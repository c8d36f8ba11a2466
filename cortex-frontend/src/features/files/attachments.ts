import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Attachment } from "@/shared/api/types";

const IDS_IN_AN_ADDRESS = 100;

const keyOf = (id: string) => ["attachment", id];

/** An attachment never changes, so what has been seen of one need not be asked again. */
export const knownAttachment = (id: string) => queryClient.getQueryData<Attachment>(keyOf(id));

const remember = (attachment: Attachment) =>
  queryClient.setQueryData(keyOf(attachment.id), attachment);

export async function uploadFile(file: File): Promise<Attachment> {
  const form = new FormData();
  form.set("file", file);
  const attachment = await unwrap(
    api.POST("/api/attachments", {
      body: { file: file.name },
      bodySerializer: () => form,
    }),
  );
  remember(attachment);
  return attachment;
}

/** By id. One that no longer exists is null. */
async function describe(ids: string[]): Promise<Record<string, Attachment | null>> {
  const unknown = ids.filter((id) => !knownAttachment(id));
  while (unknown.length > 0) {
    const query = { id: unknown.splice(0, IDS_IN_AN_ADDRESS) };
    (await unwrap(api.GET("/api/attachments", { params: { query } }))).items.forEach(remember);
  }
  return Object.fromEntries(ids.map((id) => [id, knownAttachment(id) ?? null]));
}

export const useAttachments = (ids: string[]) =>
  useQuery({
    queryKey: ["attachments", ids],
    queryFn: () => describe(ids),
    placeholderData: keepPreviousData,
  });
