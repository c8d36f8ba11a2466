import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { FileUp, FileX, Image, Paperclip, UserRound } from "lucide-react";
import { memo } from "react";
import { select } from "@/features/drawing/editing/edits";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { useAttachments } from "@/features/files/attachments";
import { isUnderWay, upload, useUploadsTo } from "@/features/files/uploads";
import { UploadProgress } from "@/features/files/UploadStatus";
import { useFileDrop } from "@/features/files/useFileDrop";
import { useChatShowsRun } from "@/features/runs/chat/chatStore";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeOf } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { FooterItem, FooterNotice, NodeCard } from "./NodeCard";
import { triggerFiles } from "./triggerFiles";

export const TriggerNode = memo(function TriggerNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"trigger">>>) {
  const turn = useRun((run) => run.launch?.turn);
  const chatting = useChatShowsRun();
  const { input, subject, attachment_ids: ids = [] } = { ...spec.config, ...(chatting && turn) };
  const canvasId = useCanvas((canvas) => canvas.id);
  const viewOnly = useViewOnly();
  const destination = triggerFiles(canvasId, spec.id);
  const uploads = useUploadsTo(destination.key);
  const notAdded = uploads.filter(({ state }) => state === "refused").length;
  const { over, handlers } = useFileDrop((files) => {
    select(spec.id); // Its inspector says what becomes of each file.
    upload(files, destination);
  });

  return (
    <NodeCard
      spec={spec}
      className={clsx("rounded-l-[32px] [--indent:20px]", over && "border-dashed border-text")}
      footer={
        <>
          <FooterItem icon={<UserRound />}>
            {subject ? `About ${subject}` : "No subject"}
          </FooterItem>
          <FooterNotice id={spec.id} />
        </>
      }
      {...(!viewOnly && handlers)}
    >
      {over ? (
        <p className="flex h-14 items-center justify-center gap-1.5 font-medium">
          <FileUp /> Drop to attach
        </p>
      ) : uploads.some(isUnderWay) ? (
        <UploadProgress uploads={uploads} />
      ) : (
        <>
          <p
            className={clsx(
              ids.length + notAdded > 0 ? "line-clamp-2" : "line-clamp-3",
              !input && "text-muted italic",
            )}
          >
            {input ||
              (ids.length > 0 ? "No input yet" : "No input yet. Type one, or drop files here.")}
          </p>
          {notAdded > 0 ? (
            <FooterItem icon={<FileX />} className="mt-0.5 text-sm text-error">
              {count(notAdded, "file")} not added
            </FooterItem>
          ) : (
            ids.length > 0 && <Files ids={ids} />
          )}
        </>
      )}
    </NodeCard>
  );
});

function Files({ ids }: { ids: string[] }) {
  const { data } = useAttachments(ids);
  const files = ids.map((id) => data?.[id]);
  const hasImage = files.some((file) => file?.kind === "image");
  return (
    <FooterItem icon={hasImage ? <Image /> : <Paperclip />} className="mt-0.5 text-sm text-muted">
      {(ids.length === 1 && files[0]?.name) || count(ids.length, "file")}
    </FooterItem>
  );
}
