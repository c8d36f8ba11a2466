import { useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useRef } from "react";

/**
 * A mutation that ignores a second start while the first is under way. A busy button is not enough,
 * since it is drawn a moment after the first.
 */
export function useAction<Result, Input = void>(options: UseMutationOptions<Result, Error, Input>) {
  const underWay = useRef(false);
  const mutation = useMutation({
    ...options,
    async onSettled(...outcome) {
      try {
        await options.onSettled?.(...outcome);
      } finally {
        underWay.current = false;
      }
    },
  });
  const mutate: typeof mutation.mutate = (...input) => {
    if (underWay.current) return;
    underWay.current = true;
    mutation.mutate(...input);
  };
  return { ...mutation, mutate };
}
