import { useLayoutEffect } from "react";
import { create } from "zustand";

export const THEMES = ["system", "light", "dark"] as const;
type Theme = (typeof THEMES)[number];

const THEME_KEY = "cortex.theme";

export const useTheme = create<Theme>(
  () => THEMES.find((theme) => theme === localStorage.getItem(THEME_KEY)) ?? "system",
);

export function chooseTheme(theme: Theme) {
  localStorage.setItem(THEME_KEY, theme);
  useTheme.setState(theme);
}

export function useApplyTheme() {
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
}
