// @vitest-environment jsdom
import { render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { BatchRow } from "@/shared/api/types";
import { BatchProgress } from "./BatchProgress";

test("rows that were stopped are not counted as having run", () => {
  const statuses = ["completed", "failed", "cancelled", "cancelled", "cancelled", "cancelled"];
  const rows = statuses.map((status) => ({ status, result: status }) as BatchRow);
  render(<BatchProgress rows={rows} onShow={vi.fn()} />);

  expect(screen.getByRole("progressbar").ariaValueText).toBe("2 of 6 have run, 4 stopped");
});
