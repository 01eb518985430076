import { createRoot } from "react-dom/client";

import { keepInStep } from "./data/sync";
import { App } from "./shell/App";
import { Crash } from "./shell/Crash";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/chart.css";
import "./styles/timeline.css";
import "./styles/panels.css";

keepInStep();
createRoot(document.getElementById("page") ?? document.body).render(
  <Crash>
    <App />
  </Crash>,
);
