import { useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useRef } from "react";
import { focusAround } from "./focus";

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

/** The props of one of several buttons that each start `action` with a choice, and then go. */
export function choiceProps<Choice>(
  action: { isPending: boolean; variables?: Choice; mutate: (choice: Choice) => void },
  choice: NoInfer<Choice>,
) {
  return {
    busy: action.isPending && action.variables === choice,
    disabled: action.isPending,
    onClick({ currentTarget }: { currentTarget: Element }) {
      focusAround(currentTarget);
      action.mutate(choice);
    },
  };
}
