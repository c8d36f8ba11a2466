import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { refuseStrayDrops } from "@/features/files/strayDrops";
import { queryClient } from "@/shared/api/queryClient";
import { restoreSession } from "@/shared/api/session";
import { App } from "./App";
import "./styles/index.css";

restoreSession();
refuseStrayDrops();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
