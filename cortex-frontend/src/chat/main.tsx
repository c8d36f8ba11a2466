import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { refuseStrayDrops } from "@/features/files/strayDrops";
import { ChatPage } from "./ChatPage";
import { greetSite } from "./site";
import "./styles.css";
import { arrive } from "./visit";

refuseStrayDrops();
greetSite(arrive);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ChatPage />
  </StrictMode>,
);
