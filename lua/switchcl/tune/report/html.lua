--- One page that needs no script and no other file.
local chart = require "switchcl.tune.report.chart"
local compat = require "switchcl.compat"
local text = require "switchcl.tune.text"

local escape = chart.escape
local SHOWN = 15

local HEAD = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="switchcl report 1">
<style>
:root { color-scheme: light dark; --accent: #1a73c7; --bad: #d0452f; --faint: #8884 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2rem 0 .25rem } h3 { margin: 0; font-size: 1rem }
h1, p, pre { overflow-wrap: anywhere } pre { margin: 0; white-space: pre-wrap; font-size: 13px }
.note { opacity: .7; margin-top: 0 } .warning { color: var(--bad); font-weight: 600 }
.effects { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1rem }
.scrolls { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .2rem .6rem; border-bottom: 1px solid var(--faint); text-align: right }
td { white-space: nowrap; vertical-align: top } .causes :is(td, th) { text-align: left }
svg { width: 100% } text { font-size: 11px; fill: currentColor } .grid { stroke: var(--faint) }
.dot { fill: #8889 } .failed { fill: var(--bad) }
.best { stroke: var(--accent); stroke-width: 2.5; fill: none }
</style>]]

---@param tag string
---@param cells any[]
---@return string
local function row(tag, cells)
  local parts = {}
  for i, cell in ipairs(cells) do parts[i] = ("<%s>%s</%s>"):format(tag, escape(cell), tag) end
  return "<tr>" .. table.concat(parts)
end

---@param result switchcl.TuneResult
---@param ranking switchcl.Trial[]
---@param add fun(format: string, ...: any)
local function add_times(result, ranking, add)
  add("<p>The best takes <strong>%s</strong>: <code>%s</code></p>", text.duration(ranking[1].time),
    escape(text.settings(ranking[1].params)))
  add '<h2>Best time against trials</h2><p class="note">Each dot is a trial; red ones failed.</p>'
  add("%s", chart.history(result, ranking))
  add '<h2>The effect of each parameter</h2><p class="note">Bars mark the best times.</p>'
  add '<div class="effects">'
  for i, name in ipairs(result.names) do
    if #result.values[i] > 1 then
      add("<div><h3>%s</h3>%s</div>", name, chart.effect(result, ranking, i))
    end
  end
  add('</div><h2>Fastest trials</h2><div class="scrolls"><table>%s',
    row("th", { "time", compat.unpack(result:headings { time = true }) }))
  for i = 1, math.min(#ranking, SHOWN) do
    local cells = { text.duration(ranking[i].time) }
    for j, name in ipairs(result.names) do cells[j + 1] = text.value(ranking[i].params[name]) end
    add("%s", row("td", cells))
  end
  add "</table></div>"
end

---@param result switchcl.TuneResult
---@return string
return function(result)
  local lines, ranking, causes = { HEAD }, result:ranking(), result:failures()
  local function add(format, ...) lines[#lines + 1] = format:format(...) end
  add("<title>Tuning %s</title>\n<h1>Tuning %s</h1>", escape(result.title), escape(result.title))
  add('<p class="note">%s<br>%s</p>', escape(result.device), escape(result.driver))
  add("<p>%d trials, %d ok, by %s search in %s.</p>", #result.trials, #ranking, result.strategy,
    text.duration(result.seconds))
  if not result.checked then add '<p class="warning">Results were not checked.</p>' end
  if result.best then
    add_times(result, ranking, add)
  else
    add '<p class="warning">No trial was ok, so there is no best.</p>'
  end
  add("<h2>Failures by cause</h2>%s", #causes == 0 and "<p>None.</p>"
    or '<table class="causes">' .. row("th", { "trials", "status", "example" }))
  for _, cause in ipairs(causes) do
    add("%s<td><pre><b>%s</b>\n%s</pre></td>", row("td", { cause.count, cause.status }),
      escape(text.settings(cause.example.params)), escape(cause.example.reason))
  end
  return table.concat(lines, "\n") .. (#causes > 0 and "</table>" or "") .. "\n</html>\n"
end
