local cl = require "switchcl"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local operands = require "switchcl.tune.gemm.operands"
local output = require "switchcl.cli.output"
local records = require "switchcl.tune.records"
local text = require "switchcl.tune.text"

---@param options table
---@return switchcl.Device
local function open(options)
  return errors.check(
    cl.open { runtime = options.runtime, device = options.device, isolate = true })
end

---@param word string "4096", or "m x n x k"
---@return integer[]?, string?
local function parse_shape(word)
  local m, n, k = word:match "^(%d+)[x,](%d+)[x,](%d+)$"
  if not m and word:find "^%d+$" then m, n, k = word, word, word end
  if not m then return nil, ("a shape is N or MxNxK, not '%s'"):format(word) end
  return { tonumber(m), tonumber(n), tonumber(k) }
end

---@param tuning switchcl.GemmTuning
local function print_tuning(tuning)
  local m, n, k = compat.unpack(tuning.shape)
  print(("%s, %s, %dx%dx%d:"):format(tuning.backend, tuning.dtype, m, n, k))
  local rows = {}
  local function add(name, value) rows[#rows + 1] = value and { "  " .. name, value } or nil end
  add("before", tuning.previous_time and text.duration(tuning.previous_time))
  add("best found", tuning.time and text.duration(tuning.time))
  add("speed-up", tuning.record and tuning.previous_time
    and ("%.2fx"):format(tuning.previous_time / tuning.time))
  add("kernel", tuning.kernel)
  add(tuning.record and "stored in" or "not stored", tuning.record or tuning.reason)
  add("by default", tuning.kernel
    and (tuning.is_default and "this kernel runs" or "another kernel runs"))
  output.table(rows)
end

---@param search switchcl.TuneResult
---@return table
local function summarize(search)
  return { title = search.title, trials = #search.trials, seconds = search.seconds,
    best = search.best and { params = search.best.params, time = search.best.time } }
end

---@param search switchcl.TuneResult
---@param stem string
local function save_reports(search, stem)
  for _, ending in ipairs { "html", "csv", "json" } do search:save(stem .. "." .. ending) end
end

--- `switchcl tune PROBLEM.json`
---@param options table
---@param keep function
---@return integer status
local function tune_problem(options, keep)
  for _, name in ipairs { "dtype", "out", "math", "shape", "batch", "backend", "all" } do
    if options[name] then errors.raise("argument", "--%s does not apply to a problem", name) end
  end
  local began = core.now() -- making the problem's arrays can take much of the budget
  local given, remarks = require "switchcl.tune.t1"(options.action,
    function() return keep(open(options)) end,
    { budget = (options.budget or options.trials)
        and { seconds = options.budget, trials = options.trials },
      timeout = options.timeout, strategy = options.strategy, seed = options.seed,
      jobs = options.jobs, journal = options.journal })
  for _, remark in ipairs(remarks) do io.stderr:write(remark, "\n") end
  local search = require "switchcl.tune"(given, cl.device, began)
  local summary = summarize(search)
  summary.checked = search.checked
  if options.json then output.json(summary) else output.line(tostring(search)) end
  -- The kernel's name is added, as for GEMM, so that no report takes the place of the problem.
  if options.report then
    save_reports(search, options.report .. "-" .. search.title:gsub("[^%w_]", "-"))
  end
  return search.best and 0 or 1
end

---@type table<string, fun(options: table, keep: function): integer?>
local actions = {}

function actions.gemm(options, keep)
  local device = keep(open(options))
  local tunings = cl.tune_gemm { device = device, dtype = options.dtype, out = options.out,
    math = options.math, shape = options.shape, batch = options.batch, backend = options.backend,
    budget = { seconds = options.budget, trials = options.trials }, timeout = options.timeout,
    strategy = options.strategy, seed = options.seed, jobs = options.jobs,
    journal = options.journal }
  local searches = {}
  for _, tuning in ipairs(tunings) do
    compat.move(tuning.searches, 1, #tuning.searches, #searches + 1, searches)
    local summaries = {}
    for i, search in ipairs(tuning.searches) do
      if not options.json then print(tostring(search) .. "\n") end
      summaries[i] = summarize(search)
    end
    tuning.searches = summaries
    if not options.json then print_tuning(tuning) end
  end
  if options.json then output.json(tunings) end
  for _, search in ipairs(options.report and searches or {}) do
    save_reports(search, options.report .. "-" .. search.title:gsub(" ", "-"))
  end
end

function actions.explain(options, keep)
  if not options.shape then errors.raise("argument", "explain needs --shape") end
  local device = keep(open(options))
  local m, n, k = compat.unpack(options.shape)
  local product = { m = m, n = n, k = k, batch = options.batch, dtype = options.dtype,
    out = options.out or options.dtype, math = options.math }
  local a, b, c = operands.make(device, "empty", product, {})
  local choice = cl.explain_gemm(a, b, operands.options(product, c, nil, options.backend))
  if options.json then return output.json(choice) end
  output.table { { "kernel", choice.kernel }, { "record", choice.record or "none" },
    { "class", choice.type .. " " .. choice.shape_class } }
  for line in (choice.skipped or ""):gmatch "[^\n]+" do print("skipped " .. line) end
end

---@param record switchcl.Record
---@return string
local function name_of(record)
  return record.path:match "([^/]*)%.txt$"
end

function actions.list(options)
  local devices = {}
  for _, runtime in ipairs(#core.read_records() > 0 and cl.runtimes() or {}) do
    compat.move(runtime.devices, 1, #runtime.devices, #devices + 1, devices)
  end
  local all, rows = records.list(devices), { { "NAME", "DEVICE", "SIZE", "TIME", "KERNEL" } }
  for _, record in ipairs(all) do
    for field, value in pairs(record) do record[field] = text.clean(value, 4096) end
    local seconds = tonumber(record.seconds)
    if not record.problem then
      rows[#rows + 1] = { name_of(record), record.device or "", record.size or "",
        seconds and text.duration(seconds) or "", record.kernel }
    end
  end
  if options.json then return output.json(all) end
  if #all == 0 then print "There are no tuning records. `switchcl tune` makes them." end
  if #rows > 1 then output.table(rows) end
  for _, record in ipairs(all) do
    if record.problem then print(("%s is skipped: %s"):format(name_of(record), record.problem)) end
  end
end

--- The records with those names; all of them if there are no names.
---@param names string[]
---@return switchcl.Record[]
local function select_records(names)
  local all, chosen = core.read_records(), {}
  for _, name in ipairs(names) do
    local count = #chosen
    for _, record in ipairs(all) do
      if name == name_of(record) or name == record.path then chosen[#chosen + 1] = record end
    end
    if #chosen == count then
      errors.raise("argument", "no record is called '%s'; `switchcl tune list` shows their names",
        name)
    end
  end
  return #names > 0 and chosen or all
end

function actions.export(options)
  if options.json then
    errors.raise("argument", "export prints the text that merge reads; for JSON, use list --json")
  end
  for _, record in ipairs(select_records(options.items)) do
    if record.problem then
      io.stderr:write(("%s is skipped: %s\n"):format(name_of(record), record.problem))
    else
      output.line(core.format_record(record))
    end
  end
end

function actions.merge(options)
  local total = { added = 0, kept = 0, problems = {} }
  for _, path in ipairs(options.items) do
    local tally = records.merge(path)
    total.added, total.kept = total.added + tally.added, total.kept + tally.kept
    compat.move(tally.problems, 1, #tally.problems, #total.problems + 1, total.problems)
  end
  if options.json then
    output.json(total)
  else
    print(("Records stored: %d. Left as they were: %d."):format(total.added, total.kept))
    for _, problem in ipairs(total.problems) do io.stderr:write("skipped ", problem, "\n") end
  end
  return #total.problems > 0 and 1 or 0
end

function actions.forget(options)
  if (#options.items > 0) == (options.all == true) then
    errors.raise("argument", "forget takes the names of records, or else --all")
  end
  local paths = {}
  for _, record in ipairs(select_records(options.items)) do paths[record.path] = true end
  for path in pairs(paths) do core.forget_record(path) end
  if options.json then return output.json(text.keys(paths)) end
  print(("Records forgotten: %d."):format(#text.keys(paths)))
end

function actions.import(options, keep)
  local device = keep(open(options))
  local done = require "switchcl.tune.gemm.import"(device, options.items)
  if options.json then return output.json(done) end
  for _, path in ipairs(done.ignored) do
    print(("%s is not about GEMM, and was ignored."):format(path))
  end
  for _, path in ipairs(done.records) do print("Checked and stored in " .. path) end
end

local ACTIONS_HELP = [[
gemm: tune the matrix product.
PROBLEM.json: tune the kernel that this T1 file describes.
explain: show the kernel and record for a product.
list, export [NAME...], merge FILE..., forget NAME...: manage the records.
import FILE...: take the JSON of CLBlast's tuners.]]
local ITEMS = { gemm = "none", explain = "none", list = "none", merge = "files", import = "files" }

---@type switchcl.Command
return {
  summary = "Tune GEMM or a kernel of your own, and manage GEMM's records.",

  configure = function(parser)
    local names = table.concat(text.keys(actions), ",")
    parser:argument("{" .. names .. "}|PROBLEM.json", ACTIONS_HELP, "gemm"):target "action"
      :convert(function(word)
        if actions[word] or word:find "[./\\]" then return word end
        return nil, ("the action must be one of %s, or the path of a T1 file"):format(names)
      end)
    parser:argument("items", "Files, or names of records."):args "*"
    parser:option("--runtime", "A name, an .icd file or a library (default: the best).")
    parser:option("--device", "The runtime's device, from 1."):convert(tonumber)
    parser:option("--dtype", "The type of a and b (default: f32).")
    parser:option("--out", "The type of c, if it is another.")
    parser:option("--math", "exact or tf32.")
    parser:option("--shape", "N, or MxNxK (default: a few squares)."):convert(parse_shape)
    parser:option("--batch", "Products in a batch."):convert(tonumber)
    parser:option("--backend", "auto (both, the default), native or clblast.")
    parser:option("--budget", "Seconds in all (default: 120 for GEMM)."):convert(tonumber)
    parser:option("--trials", "Trials in all."):convert(tonumber)
    parser:option("--timeout", "Seconds for each build and each launch (default: 30).")
      :convert(tonumber)
    parser:option("--strategy", "exhaustive, random, annealing, bayesian or forest.")
    parser:option("--seed", "For the strategy."):convert(tonumber)
    parser:option("--jobs", "Kernels to compile at once."):convert(tonumber)
    parser:option("--journal", "A problem's journal, or the prefix of GEMM's journals.")
      :argname "<path>"
    parser:option("--report", "The prefix of HTML, CSV and T4 reports."):argname "<prefix>"
    parser:flag("--all", "Forget every record.")
    parser:flag("--json", "Print JSON.")
  end,

  run = function(options, keep)
    local takes = ITEMS[options.action] or not actions[options.action] and "none"
    if takes and (takes == "files") ~= (#options.items > 0) then
      local wrong = takes == "files" and "needs a file" or "takes only options"
      errors.raise("argument", "%s %s", options.action, wrong)
    end
    if not actions[options.action] then return tune_problem(options, keep) end
    options.dtype, options.backend = options.dtype or "f32", options.backend or "auto"
    return actions[options.action](options, keep)
  end,
}
