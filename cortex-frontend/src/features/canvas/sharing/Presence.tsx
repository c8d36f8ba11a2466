import { useQuery } from "@tanstack/react-query";
import { me } from "@/shared/api/me";
import { Avatar } from "@/shared/ui/Avatar";
import { usePresence } from "./useLiveCanvas";

const MOST_SHOWN = 3;

/** The others who have this canvas open. */
export function Presence() {
  const user = useQuery(me).data;
  const people = usePresence((presence) => presence.people);
  const others = user ? people.filter(({ id }) => id !== user.id) : [];
  if (others.length === 0) return null;

  const names = new Intl.ListFormat("en").format(others.map(({ name }) => name));
  const label = `Also here: ${names}`;
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      className="flex animate-appear items-center -space-x-1"
    >
      {others.slice(0, MOST_SHOWN).map(({ id, name }) => (
        <Avatar key={id} name={name} className="border-success! ring-2 ring-card" />
      ))}
      {others.length > MOST_SHOWN && (
        <span className="pl-2 text-sm text-muted tabular-nums">+{others.length - MOST_SHOWN}</span>
      )}
    </div>
  );
}
