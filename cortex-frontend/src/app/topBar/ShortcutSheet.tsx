import { COMMANDS } from "@/shared/commands/commands";
import { Keys } from "@/shared/commands/Keys";
import { Dialog } from "@/shared/ui/Dialog";

const GESTURES = [
  { label: "Select with a box", keys: "Drag" },
  { label: "Add to the selection", keys: "Shift+Click" },
  { label: "Move the selection", keys: "Arrows" },
  { label: "Pan, as does scrolling", keys: "Space+Drag" },
  { label: "Zoom, as does pinching", keys: "Mod+Scroll" },
];

const inGroup = (wanted: string) =>
  Object.values(COMMANDS).flatMap(({ label, group, keys: [keys] = [] }) =>
    group === wanted && keys ? [{ label, keys }] : [],
  );

const SECTIONS = {
  General: inGroup("General"),
  View: inGroup("View"),
  Edit: inGroup("Edit"),
  Gestures: GESTURES,
};

export default function ShortcutSheet({ onClose }: { onClose: () => void }) {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="Single keys work while the canvas has the focus. Tab reaches a node; Enter selects it."
      onClose={onClose}
    >
      <div className="grid gap-x-10 gap-y-5 sm:grid-cols-2">
        {Object.entries(SECTIONS).map(([title, rows]) => (
          <section key={title}>
            <h3 className="mb-1 border-b pb-1 font-semibold">{title}</h3>
            <dl>
              {rows.map(({ label, keys }) => (
                <div key={label} className="flex min-h-7 items-center justify-between gap-2">
                  <dt>{label}</dt>
                  <dd className="shrink-0">
                    <Keys keys={keys} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
