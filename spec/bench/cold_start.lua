-- How long first runs wait for the compiler.
--   make bench BENCH="cold_start [RUNTIME [ROUNDS [EXAMPLE...]]]" compares the examples' waits with
--   those of earlier commits, which it builds from the repository's history.
--   BENCH="cold_start gemm" times the first f32 GEMM of a process on PoCL, at n = 1536.
local cl = require "switchcl"
local rivals = require "spec.bench.rivals"
local shell = require "spec.support.shell"

local SCRIPT = [[
local device = assert(cl.open "pocl")
local a = device:random({ 1536, 1536 }, "f32", 1)
device:finish()
local start = cl.now()
cl.gemm(a, a, { backend = %q })
device:finish()
print(cl.now() - start)]]

local function empty_caches()
  local folder = shell.folder()
  return { XDG_CACHE_HOME = folder .. "/cache", XDG_DATA_HOME = folder .. "/data",
    POCL_CACHE_DIR = folder .. "/pocl", CUDA_CACHE_PATH = folder .. "/nvidia" }
end

local function shipped()
  local host = shell.quote(shell.build .. "/spec/bare_clblast")
  return rivals.figure(shell.run(host .. " pocl", empty_caches()))
end

local function first_gemm()
  local native, ours, theirs = rivals.medians(3, {
    rivals.script(SCRIPT:format "native", empty_caches),
    rivals.script(SCRIPT:format "clblast", empty_caches),
    shipped,
  })
  print(("first GEMM, seconds: native %.2f"):format(native))
  print(("  CLBlast from C %.2f (ratio %.2f)"):format(theirs, native / theirs))
  print(("  CLBlast through switchcl %.2f (ratio %.2f)"):format(ours, native / ours))
end

-- The second is the last commit that built each program while the script waited.
local BASELINES = {
  { commit = "415f9c9", examples = "kernel matmul structs conjugate_gradients neural_network" },
  { commit = "a8b3bf9", examples = "gpt2 kmeans spectral image_pipeline stream" },
}

local function check(command, env)
  local output, status = shell.run(command, env)
  assert(status == 0, output)
end

local function tree_of(commit)
  local tree = ("%s/spec/baselines/%s"):format(shell.build, commit)
  check([[test -x "$TREE/build/bin/switchcl" || { mkdir -p "$TREE" && git archive $COMMIT |
    tar x -C "$TREE" && env -u MAKEFLAGS make -C "$TREE" BUILD=build LUA=$SWITCHCL_LUA; }]],
    { TREE = tree, COMMIT = commit })
  return tree
end

local function arguments_of(name)
  local folder = shell.folder()
  if name == "spectral" then return shell.quote(folder .. "/picture.pgm") end
  if name ~= "gpt2" then return "" end
  check("${PYTHON:-/usr/bin/python3} -B spec/support/gpt2.py " .. shell.quote(folder) .. " 6")
  return shell.quote(folder .. "/model.safetensors") .. " the 6"
end

-- env.sh chooses caches of its own, so they are set again inside it.
local AGAINST_BUILD = [[LUA=$SWITCHCL_LUA spec/support/env.sh env SWITCHCL_RUNTIME="$RUNTIME" \
  XDG_CACHE_HOME="$XDG_CACHE_HOME" XDG_DATA_HOME="$XDG_DATA_HOME" $SWITCHCL_LUA ]]

-- The seconds of a run with every cache empty, and of the run after it.
local function run_twice(build, runtime, command)
  local env, seconds = empty_caches(), {}
  env.BUILD, env.RUNTIME = build, runtime
  for i = 1, 2 do
    local start = cl.now()
    check(AGAINST_BUILD .. command, env)
    seconds[i] = cl.now() - start
    if i == 1 then check "sleep 0.4" end -- a GPU's compilers may still be ending
  end
  return seconds[1], seconds[2]
end

-- Both builds run the baseline's text of the example, in turns.
local function compare(baseline, name, runtime, rounds)
  local tree, measures = tree_of(baseline.commit), {}
  local command = shell.quote(tree .. "/examples/" .. name .. ".lua") .. " " .. arguments_of(name)
  for _, build in ipairs { tree .. "/build", shell.build } do
    local cold, warm
    measures[#measures + 1] = function()
      cold, warm = run_twice(build, runtime, command)
      return cold - warm
    end
    measures[#measures + 1] = function() return warm end
  end
  local wait_before, warm_before, wait, warm = rivals.medians(rounds, measures)
  print(("%-20s %-8s %6.2f %6.2f %6.2f   %6.2f %6.2f"):format(name, baseline.commit, wait_before,
    wait, wait / wait_before, warm_before, warm))
end

local function examples(runtime, rounds, chosen)
  print(("%-29s %-22s %s"):format(runtime .. ", seconds", "wait", "second run"))
  print(("%-20s %-8s %6s %6s %6s   %6s %6s"):format("example", "baseline", "before", "now", "ratio",
    "before", "now"))
  for _, baseline in ipairs(BASELINES) do
    for name in baseline.examples:gmatch "%S+" do
      if chosen[name] or not next(chosen) then compare(baseline, name, runtime, rounds) end
    end
  end
end

return function(arguments)
  if arguments[1] == "gemm" then return first_gemm() end
  local chosen = {}
  for i = 3, #arguments do chosen[arguments[i]] = true end
  examples(arguments[1] or "pocl", tonumber(arguments[2] or 3), chosen)
  if not arguments[1] then first_gemm() end
end
