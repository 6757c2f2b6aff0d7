#!/bin/sh
# Takes the README's picture of the window. Run it from the repository's root, after `make`:
#
#   xvfb-run -a -s '-screen 0 1230x426x24 -dpi 96' tools/screenshot.sh
#
# It needs openbox, xterm, vim, xdotool, ImageMagick and the DejaVu fonts.
set -eu

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cat >scene.lua <<'LUA'
local rt = require "luaray"
local m, material = rt.math, rt.material

local function wood(p)
  local rings = m.fract(3 * p.z + 2 * m.fbm(p * { 0.2, 1, 1 }))
  return m.mix(rt.color "#6a4020", rt.color "#b88850", rings)
end

local sky = rt.background.sky { elevation = 24, azimuth = -75 }
local scene = rt.scene { background = sky }
scene:add(
  rt.plane { material = material.pbr { color = wood } },
  rt.sphere({ -1.3, 1, 0.4 }, 1, material.dielectric(1.5)),
  rt.sphere({ 1.1, 1, -1.2 }, 1, material.metal("#f0c060", 0.1))
)

local camera = rt.camera { lookfrom = { 1, 3, 8 }, vfov = 28 }
camera.lookat = { 0, 0.8, 0 }
rt.view(scene, camera, { width=620, height=400, samples=64 })
LUA

wait_for_title() {
    timeout 300 xdotool search --sync --onlyvisible --name "$1"
}

openbox 2>/dev/null &
sleep 2
xterm -T scene.lua -fa 'DejaVu Sans Mono' -fs 11 -bg '#1c1c1c' -b 10 -geometry 65x21+0+0 \
    -e vim -u NONE -N -n -c 'set t_Co=256 ls=0' -c 'syntax on' -c 'colorscheme habamax' scene.lua &
LUA_CPATH="${LUA_CPATH:-$root/?.so}" lua5.4 scene.lua &
window=$(wait_for_title 'H for help')
xdotool windowmove "$window" 608 0 windowactivate --sync "$window"
wait_for_title '64/64' >/dev/null
xdotool key d key equal key equal
wait_for_title denoised >/dev/null
xdotool mousemove --window "$window" 430 150 click 1 sleep 1
import -window root -quality 90 "$root/docs/images/window.jpg"
xdotool key q
wait $!
