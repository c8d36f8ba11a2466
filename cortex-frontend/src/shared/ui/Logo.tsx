export function Logo() {
  return <img src="/favicon.svg" alt="" className="size-7 shrink-0 rounded-[7px] ring ring-line" />;
}
