-- Draws docs/trace.svg from the start of the trace that the tutorial saves:
--   lua5.4 spec/bench/draw_trace.lua trace.json MICROSECONDS > docs/trace.svg
local json = require "dkjson"

local LEFT, RIGHT, TOP, ROW, GAP, WIDTH, LETTER = 110, 30, 34, 22, 12, 760, 7
local COLOURS = { operation = "#1f6feb", wait = "#8c959f", compile = "#8250df", kernel = "#1a7f37" }
local TRANSFER = "#c2570c"

local file = assert(io.open(arg[1]))
local events, span = assert(json.decode(file:read "*a")).traceEvents, assert(tonumber(arg[2]))
file:close()

local tracks, by_id = {}, {}
for _, event in ipairs(events) do
  if event.name == "thread_name" and event.ph == "M" then
    by_id[event.tid] = { name = event.args.name:match "^%D+%d+" }
    tracks[#tracks + 1] = by_id[event.tid]
  elseif event.ph == "X" and event.ts < span then
    table.insert(by_id[event.tid], event)
  end
end
table.sort(tracks, function(a, b) return a.name < b.name end)

local shapes = {}
local function add(format, ...) shapes[#shapes + 1] = format:format(...) end
local function x_of(time) return LEFT + (WIDTH - LEFT - RIGHT) * math.min(time, span) / span end

-- A slice goes beneath those that it lies within. Returns how many rows the track has taken.
local function add_track(track, top)
  local ends, rows = {}, 1
  add('<text x="10" y="%d">%s</text>', top + 15, track.name)
  for _, slice in ipairs(track) do
    while #ends > 0 and ends[#ends] <= slice.ts do ends[#ends] = nil end
    local x, y = x_of(slice.ts), top + ROW * #ends
    local width = math.max(x_of(slice.ts + slice.dur) - x - 1, 1)
    add('<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>', x, y, width, ROW - 2,
      COLOURS[slice.cat] or TRANSFER)
    if width > LETTER * #slice.name + 4 then
      add('<text x="%.1f" y="%d" fill="white">%s</text>', x + 3, y + 15,
        (slice.name:gsub("[^%w _]", "?")))
    end
    ends[#ends + 1] = slice.ts + slice.dur
    rows = math.max(rows, #ends)
  end
  return rows
end

local bottom = TOP
for _, track in ipairs(tracks) do bottom = bottom + ROW * add_track(track, bottom) + GAP end
for i, key in ipairs { "operation", "wait", "kernel", "transfer" } do
  add('<rect x="%d" y="%d" width="12" height="12" fill="%s"/><text x="%d" y="%d">%s</text>',
    100 * i + 10, bottom + 6, COLOURS[key] or TRANSFER, 100 * i + 27, bottom + 17, key)
end

print(('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif"'
  .. ' font-size="13"><rect width="100%%" height="100%%" fill="white"/>')
  :format(WIDTH, bottom + 28))
for tick = 0, 4 do
  local x = x_of(span * tick / 4)
  print(('<path d="M%.1f %dV%d" stroke="#d0d7de"/><text x="%.1f" y="18" text-anchor="middle">%g µs'
    .. "</text>"):format(x, TOP - 10, bottom - GAP, x, span * tick / 4))
end
print(table.concat(shapes, "\n") .. "\n</svg>")
