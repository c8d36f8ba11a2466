const FEW = 3;

/** A titled list, which is folded when it is long. A zip can leave out thousands of files. */
export function Remarks({ title, items = [] }: { title: string; items?: string[] }) {
  if (items.length === 0) return null;
  const list = items.map((item, index) => <li key={index}>{item}</li>);
  if (items.length <= FEW) {
    return (
      <div>
        <p className="font-medium">{title}</p>
        <ul className="text-muted">{list}</ul>
      </div>
    );
  }
  return (
    <details>
      <summary className="w-fit rounded-xs font-medium">
        {title} ({items.length.toLocaleString()})
      </summary>
      <ul tabIndex={0} className="max-h-40 overflow-y-auto text-muted">
        {list}
      </ul>
    </details>
  );
}
