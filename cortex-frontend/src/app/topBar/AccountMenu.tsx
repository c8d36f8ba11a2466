import { useQuery } from "@tanstack/react-query";
import {
  ChartColumn,
  Compass,
  Keyboard,
  LogOut,
  Monitor,
  Moon,
  Search,
  Sun,
  UserCog,
} from "lucide-react";
import { useLocation } from "wouter";
import { signOut } from "@/features/account/signIn/signOut";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { displayName, me } from "@/shared/api/me";
import { CommandMenuItem } from "@/shared/commands/CommandButton";
import { ACCOUNT_PATH, USAGE_PATH } from "@/shared/navigation/paths";
import { Avatar } from "@/shared/ui/Avatar";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { Segmented } from "@/shared/ui/Segmented";
import { chooseTheme, THEMES, useTheme } from "@/shared/ui/theme";

const THEME_ICONS = { system: <Monitor />, light: <Sun />, dark: <Moon /> };

async function saveAndSignOut() {
  const saved = await flushCanvas();
  if (saved || confirm("Your latest changes aren’t saved. Sign out and lose them?"))
    await signOut();
}

export function AccountMenu() {
  const { data: user } = useQuery(me);
  const theme = useTheme();
  const [, navigate] = useLocation();

  return (
    <Menu label="Account" align="end" trigger={<Avatar name={user ? displayName(user) : ""} />}>
      <div className="px-2 py-1.5">
        <p className="truncate font-medium">{user?.name}</p>
        <p className="truncate text-muted">{user?.email}</p>
      </div>
      <div className="p-1">
        <Segmented
          label="Theme"
          options={THEMES}
          icons={THEME_ICONS}
          value={theme}
          onChange={chooseTheme}
        />
      </div>
      <hr className="-mx-1 my-1" />
      <CommandMenuItem command="palette" icon={Search} />
      <CommandMenuItem command="shortcuts" icon={Keyboard} />
      <CommandMenuItem command="tour" icon={Compass} />
      <hr className="-mx-1 my-1" />
      <MenuItem onClick={() => navigate(USAGE_PATH)}>
        <ChartColumn className="text-muted" /> Usage and budgets
      </MenuItem>
      <MenuItem onClick={() => navigate(ACCOUNT_PATH)}>
        <UserCog className="text-muted" /> Account settings
      </MenuItem>
      <button className="menu-item" onClick={saveAndSignOut}>
        <LogOut className="text-muted" /> Sign out
      </button>
    </Menu>
  );
}
