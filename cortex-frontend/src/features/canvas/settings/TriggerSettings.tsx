import { clsx } from "clsx";
import { configure } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { FileField } from "@/features/files/FileField";
import { upload } from "@/features/files/uploads";
import { useFileDrop } from "@/features/files/useFileDrop";
import { isViewer } from "@/features/workspaces/roles";
import type { NodeOf } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { TextArea, TextField } from "@/shared/ui/Fields";
import { Notice } from "@/shared/ui/Notice";
import { Section } from "@/shared/ui/SidePanel";
import { Switch } from "@/shared/ui/Switch";
import { triggerFiles, useSubjectCheck, vouchForSubject } from "../nodes/triggerFiles";

const MOST_SUBJECT_CHARACTERS = 200;

interface Props {
  spec: NodeOf<"trigger">;
}

function setSubject(spec: Props["spec"], subject: string) {
  vouchForSubject();
  configure(spec, { subject });
}

export function TriggerSettings({ spec }: Props) {
  const canvasId = useCanvas((canvas) => canvas.id);
  const { input, subject, attachment_ids: ids = [], number_lines } = spec.config ?? {};
  const destination = triggerFiles(canvasId, spec.id);
  const { over, handlers } = useFileDrop((files) => {
    if (!isViewer(useCanvas.getState())) upload(files, destination);
  });

  return (
    <div className={clsx("divide-y", over && "bg-wash")} {...handlers}>
      <Section>
        <TextArea
          label="Input"
          hint="Every agent in the run gets this text."
          value={input ?? ""}
          onChange={({ target }) => configure(spec, { input: target.value })}
        />
        <TextField
          label="Subject"
          optional
          hint="Whom the run is about, such as a customer. Agents recall that subject’s memories and the general ones, never anyone else’s."
          maxLength={MOST_SUBJECT_CHARACTERS}
          value={subject ?? ""}
          onChange={({ target }) => setSubject(spec, target.value)}
        />
        <SubjectHint spec={spec} />
      </Section>
      <Section title="Files">
        <FileField
          label="Add files"
          destination={destination}
          ids={ids}
          onRemove={(id) => configure(spec, { attachment_ids: ids.filter((one) => one !== id) })}
        />
        <Switch
          label="Number the lines"
          hint="Lets agents cite a file and a line."
          checked={number_lines ?? false}
          onChange={(on) => configure(spec, { number_lines: on })}
        />
      </Section>
    </div>
  );
}

function SubjectHint({ spec }: Props) {
  const doubt = useSubjectCheck((check) => check.doubt);
  const { subject, attachment_ids } = spec.config ?? {};
  if (!subject || !doubt || !attachment_ids?.includes(doubt.fileId)) return null;
  const stem = doubt.fileName.replace(/(.)\.[^.]*$/, "$1").slice(0, MOST_SUBJECT_CHARACTERS);
  if (stem === subject) return null;

  return (
    <Notice>
      <p>
        The subject is still “{subject}”, so what agents learn from “{doubt.fileName}” is remembered
        about them.
      </p>
      <div className="mt-2 mb-1 flex flex-wrap gap-2">
        <Button className="max-w-full" onClick={() => setSubject(spec, stem)}>
          <span className="truncate">Use “{stem}”</span>
        </Button>
        <Button variant="quiet" onClick={vouchForSubject}>
          Keep it
        </Button>
      </div>
    </Notice>
  );
}
