import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/api/queryClient";
import { App } from "@/App";
import { restoreSession } from "@/auth/session";
import { refuseStrayDrops } from "@/files/strayDrops";
import "@/styles/index.css";

restoreSession();
refuseStrayDrops();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
