#!/bin/sh
# Installs regviz for this user: the app, the `regviz` command, a menu entry and its file types.
# `install.sh --remove` takes them away again, and leaves preferences and recovered work.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
app=$data/regviz-app
command=$HOME/.local/bin/regviz
entry=$data/applications/regviz.desktop
types=$data/mime/packages/regviz.xml
icon=$data/icons/hicolor/scalable/apps/regviz.svg

refresh() {
    if command -v update-mime-database >/dev/null && [ -d "$data/mime/packages" ]; then
        XDG_DATA_HOME=$data update-mime-database "$data/mime"
    fi
    if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then
        update-desktop-database "$data/applications"
    fi
}

command_is_ours() { [ "$(readlink "$command")" = "$app/regviz" ]; }

add() {
    if [ ! -x "$here/regviz" ] || [ ! -d "$here/_internal" ]; then
        echo "Run the install.sh that is in the unpacked archive, beside the regviz program." >&2
        exit 1
    fi
    mkdir -p "$(dirname "$command")" "$(dirname "$entry")" "$(dirname "$types")" "$(dirname "$icon")"
    if [ "$here" != "$(readlink -f "$app")" ]; then
        # The old version goes only once the new one is whole.
        rm -rf "$app.new"
        cp -RP "$here" "$app.new"
        rm -rf "$app"
        mv "$app.new" "$app"
    fi
    cp "$app/share/regviz.xml" "$types"
    cp "$app/share/regviz.svg" "$icon"
    # A desktop entry quotes as a shell does, and then doubles each backslash and percent sign.
    quoted=$(printf '%s' "$app/regviz" | sed 's/["`$\\]/\\&/g; s/[\\%]/&&/g')
    { grep -v '^Exec=' "$app/share/regviz.desktop"; printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
    refresh
    echo "regviz is in your applications menu. To remove it: '$app/install.sh' --remove"
    if [ -e "$command" ] && ! command_is_ours; then
        echo "$command is another program, so it was left alone. The command line is $app/regviz."
    else
        ln -sf "$app/regviz" "$command"
        echo "The command line is $command."
    fi
}

remove() {
    if command_is_ours; then rm "$command"; fi
    rm -rf "$app" "$entry" "$types" "$icon"
    refresh
    echo "regviz has been removed."
}

case "$*" in
    "") add ;;
    --remove) remove ;;
    *) echo "usage: install.sh [--remove]" >&2; exit 2 ;;
esac
