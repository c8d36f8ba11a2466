// @vitest-environment jsdom
import { render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { BatchRow } from "@/api/types";
import { Progress } from "./Progress";

test("rows that were stopped are not counted as having run", () => {
  const statuses = ["completed", "failed", "cancelled", "cancelled", "cancelled", "cancelled"];
  render(<Progress rows={statuses.map((status) => ({ status }) as BatchRow)} onShow={vi.fn()} />);

  expect(screen.getByRole("progressbar").ariaValueText).toBe("2 of 6 have run, 4 stopped");
});
