import { BaseEdge, type EdgeProps } from "@xyflow/react";
import { useNodeName } from "../canvasStore";
import { labelId } from "../flow";
import { messagePath } from "./geometry";

export function MessageEdge(props: EdgeProps) {
  const { id, source, target, targetX, targetY, selected } = props;
  const from = useNodeName(source);
  const to = useNodeName(target);
  const path = messagePath({ ...props, targetX: targetX - 6 });

  return (
    <g className={selected ? "text-text" : "text-edge"}>
      <title id={labelId(id)}>{`Message from ${from} to ${to}`}</title>
      <BaseEdge path={path} />
      <path d={`M${targetX} ${targetY}l-8 -4.5v9z`} fill="currentColor" />
    </g>
  );
}
