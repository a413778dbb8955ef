-- A script's first run, which goes ahead of the compilers. Each script here has empty caches.
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

-- `compilers()` lists the workers that are not the device's own. A stopped one builds nothing.
local PRELUDE = [[
  local expect, shell = require "spec.support.expect", require "spec.support.shell"
  local device = assert(cl.open(os.getenv "DRIVER" or "pocl"))
  local a = device:array { { 1, 2, 3 }, { 4, 5, 6 } }
  local function compilers()
    local found = {}
    for _, parent in ipairs(faults.children()) do
      local worker = tonumber(shell.run("pgrep -P " .. parent):match "%d+")
      if worker and worker ~= device.worker then found[#found + 1] = worker end
    end
    return found
  end
  local function signal_compilers(name)
    faults.eventually(function() return #compilers() > 0 end)
    shell.run(("kill -%s %s"):format(name, table.concat(compilers(), " ")))
  end
]]

local function first_run(script, env)
  return faults.script(PRELUDE .. script, (faults.home(env)))
end

-- Gives PoCL a macro that spoils a parameter which only reductions have.
local function spoiling(text)
  return { POCL_EXTRA_BUILD_FLAGS = "-DPRAGMA(x)=_Pragma(#x) -Dearlier=" .. text }
end

-- Copies a driver to a file that is named as NVIDIA's is, so that scripts run ahead on it.
local function renamed(library, env)
  env.DRIVER = shell.folder() .. "/libnvidia-opencl.so.1"
  shell.run(("cp %s %s"):format(shell.quote(library), shell.quote(env.DRIVER)))
  return env
end

local function as_nvidia(overrides)
  return renamed(profiles.LIBRARY, profiles.env("ada", overrides))
end

local function unreliable(fault)
  local env = renamed(faults.UNRELIABLE, faults.env(fault))
  env.UNRELIABLE_REFUSALS = shell.folder()
  env.UNRELIABLE_BUILDS_WITHOUT = env.UNRELIABLE_REFUSALS .. "/brake"
  env.SWITCHCL_COMPILERS = 1
  return env
end

describe("a first run", function()
  it("queues operations, large arrays and writes while no compiler works", function()
    first_run([[
      assert((a + a)[2][3] == 12)
      signal_compilers "STOP"
      local total = a:exp():log()
      for i = 1, 20 do
        local large = device:zeros(2 ^ 19 + i)
        total = total + (large + large):slice { 1, 3 } + device:array { i, i, i }
        large:close()
        collectgarbage()
      end
      assert(cl.store().programs == 1)
      signal_compilers "CONT"
      assert(math.abs(total[2][3] - 216) < 1e-4)
      assert(cl.store().programs == 4)]], { SWITCHCL_COMPILERS = 1 })
  end)

  it("gives the bits of a second run, and of a driver in this process", function()
    local script = [[
      local device = assert(cl.open { runtime = "pocl", isolate = not os.getenv "DIRECT" })
      local a = device:normal({ 40, 50 }, "f32", 1)
      print(("%q"):format((a:tanh() / 3):sum(2):to_bytes()))
      io.write(#faults.children())]]
    local env = faults.home { SWITCHCL_COMPILERS = 3 }
    local first, workers = faults.script(script, env):match "^(.*\n)(%d+)$"
    assert.is_true(tonumber(workers) >= 3)
    assert.equal(first .. "1", faults.script(script, env))
    assert.equal(first .. "0", faults.script(script, (faults.home { DIRECT = 1 })))
  end)

  for kind, text in pairs { build = "@", crash = "PRAGMA(clang/**/__debug/**/llvm_fatal_error)" } do
    it("names the operation whose kernel fails, and spoils no array: " .. kind, function()
      first_run(([[
        local kept = device:array { 7, 8, 9 }
        kept:add(a:sum(1), { out = kept })
        local MESSAGE = "the kernel for sum could not be built"
        expect.error("device", function() device:finish() end, MESSAGE)
        assert(kept[1] == 7 and kept[3] == 9 and a[2][3] == 6)
        expect.error(%q, function() a:sum(1) end, MESSAGE)
        assert(kept:add(kept, { out = kept })[3] == 18)]]):format(kind), spoiling(text))
    end)
  end

  it("copies nothing to or from an image after a kernel that has failed", function()
    first_run([[
      local image, kept = device:image(a), device:array { { 7, 8, 9 }, { 7, 8, 9 } }
      local total = device:array { { { 1, 1, 1 }, { 1, 1, 1 } }, { { 9, 9, 9 }, { 9, 9, 9 } } }
      image:assign(total:sum(1))
      image:to_array(kept)
      expect.error("device", function() device:finish() end, "could not be built")
      assert(kept[2][3] == 9 and image:to_array()[2][3] == 6)]], spoiling "@")
  end)

  it("fails no later wait for the events of the kernels that it has passed over", function()
    first_run([[
      local function launch_many() for _ = 1, 2100 do a:neg { out = a } end end
      a:sum(1)
      launch_many() -- a queue waits for one launch in every 2,048
      expect.error("device", function() a:to_table() end, "could not be built")
      launch_many()
      assert(a[2][3] == 6)]], spoiling "@")
  end)

  for _, routine in ipairs { "clBuildProgram", "clCreateKernel" } do
    it("spoils no array, and recovers, if the worker is refused " .. routine, function()
      first_run(([[
        local kept = device:array { 7, 8, 9 }
        shell.write(os.getenv "UNRELIABLE_REFUSALS" .. "/%s", "")
        kept:assign(kept:neg())
        expect.error("device", function() device:finish() end, %q, "CL_OUT_OF_RESOURCES")
        assert(kept[3] == 9 and kept:neg()[3] == -9)]]):format(routine, routine), unreliable())
    end)
  end

  it("tells of a kernel that fails to build after a command has been refused", function()
    local env = unreliable()
    env.OCLGRIND_BUILD_OPTIONS = "-Dearlier=@"
    first_run([[
      faults.kernel(device, "refuse")(faults.RANGE, device:zeros(64, "i32"))
      a:sum(1)
      expect.error("device", function() device:finish() end, "kernel 'refuse'",
        "the kernel for sum could not be built")]], env)
  end)

  it("raises a build's error from the operation itself with SWITCHCL_COMPILERS=0", function()
    local env = spoiling "@"
    env.SWITCHCL_COMPILERS = 0
    first_run('expect.error("build", function() a:sum(1) end, "does not compile")', env)
  end)

  it("lets a C program build a binary again meanwhile", function()
    local env = faults.home(unreliable())
    local command = shell.quote(shell.build .. "/spec/rebuild") .. " " .. shell.quote(env.DRIVER)
    assert.same({ "0\n", 0 }, { shell.run(command, env) })
  end)

  it("outlives compilers that are killed", function()
    first_run [[
      local b = (a + 1):neg()
      signal_compilers "KILL"
      assert(b[2][3] == -7)]]
  end)

  it("reports a worker that dies meanwhile, and builds the kernels for the next", function()
    first_run [[
      local b = (a + 1):neg()
      faults.kill(device.worker)
      expect.error("crash", function() b:to_table() end, "SIGKILL")
      assert((device:array { 1, 2 } + 1):neg()[2] == -3)]]
  end)

  it("reports a dead worker to a write that has waited for a long backlog", function()
    first_run([[
      local brake = shell.write(os.getenv "UNRELIABLE_BUILDS_WITHOUT", "")
      for _ = 1, 4000 do a:neg { out = a } end -- more than the ring holds
      faults.kill(device.worker)
      os.remove(brake)
      expect.error("crash", function() a:write_later(("x"):rep(24)) end, "SIGKILL")]],
      unreliable "brake-all")
  end)

  it("loses nothing if a build is interrupted as it is repeated", function()
    first_run([[
      local brake = shell.write(os.getenv "UNRELIABLE_BUILDS_WITHOUT", "")
      local b = a:neg()
      signal_compilers "KILL"
      faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0.3)
      local ok, message = pcall(function() b:to_table() faults.host.join() end)
      assert(not ok and message:find "interrupted", message)
      os.remove(brake)
      assert(b[2][3] == -6)]], unreliable "brake-all")
  end)

  it("loses nothing if its wait is interrupted", function()
    first_run([[
      assert((a + 1)[1][1] == 2)
      signal_compilers "STOP"
      local b = a:neg()
      faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0.3)
      local ok, message = pcall(function() b:to_table() faults.host.join() end)
      assert(not ok and message:find "interrupted", message)
      signal_compilers "CONT"
      assert(b[2][3] == -6)]], { SWITCHCL_COMPILERS = 1 })
  end)

  it("says what a long wait is for, on a terminal only", function()
    local script = shell.write(shell.folder() .. "/wait.lua", [[
      local cl, faults = require "switchcl", require "spec.support.faults"]] .. PRELUDE .. [[
      local b = a:neg()
      signal_compilers "STOP"
      b = b:exp()
      os.execute(("(sleep 2; kill -CONT %d) &"):format(compilers()[1]))
      assert(device:build "kernel void k(void) {}")
      io.write(#b:to_table())]])
    local function run(command, progress)
      return (shell.run(command:format(shell.quote(script)),
        (faults.home { SWITCHCL_COMPILERS = 1, TERM = "xterm", SWITCHCL_PROGRESS = progress })))
    end
    local ON_TERMINAL = [[script -qec "$SWITCHCL_LUA %s" /dev/null < /dev/null]]
    local shown = run(ON_TERMINAL)
    expect.text(shown, "[switchcl is compiling neg and 1 more]", "[switchcl is compiling exp]",
      "[switchcl is compiling source]")
    assert.matches("\27%[K2$", shown)
    assert.equal("2", run(ON_TERMINAL, 0))
    assert.equal("2", run "$SWITCHCL_LUA %s")
  end)
end)

describe("PoCL's compiler", function()
  it("makes machine code once, and only for those of our kernels that are used", function()
    local env, home = faults.home()
    faults.script(PRELUDE .. 'assert(a:take(device:array({ 2 }, "i32"), 1)[1][3] == 6)', env)
    local libraries = faults.lines(("find %s -name '*.so'"):format(shell.quote(home)))
    assert.equal(#faults.files(home .. "/cache/switchcl/programs"), #libraries)
    assert.matches("/gather/%d+%-1%-1%-goffs0%-smallgrid/", table.concat(libraries, " "))
  end)

  it("declares only the functions that a program names or pastes together", function()
    first_run [[
      local source = "#define PASTE(a, b) a##b\n%s\nkernel void k(global int *o) { %s }"
      local function build(...) return device:build(source:format(...)) end
      -- With the whole header, this would clash with a function.
      local program = assert(build("constant int PASTE(cos, pi) = 4;",
        "o[0] = PASTE(popc, ount)(o[0] + 7) + PASTE(cos, pi) + isnan(sqrt(o[0] - 1.0f));"))
      assert(faults.run(device, program:kernel "k") == 8)
      expect.text(select(2, build("", "o[0] = missing(1);")), "source:3:", "missing")]]
  end)
end)

describe("NVIDIA's driver", function()
  it("has compilers from the start if the cache is empty, and not for long", function()
    local env = faults.home(as_nvidia())
    env.SWITCHCL_COMPILERS = 2
    faults.script(PRELUDE .. [[
      faults.eventually(function() return #compilers() == 2 end)
      assert((a + 1):sum() == 27)
      faults.eventually(function() return #compilers() == 1 end)
      assert((a - 1):neg():max() == 0)
      device:close()
      faults.eventually(function() return #faults.children() == 0 end)]], env)
    faults.script(PRELUDE .. "assert((a + 1):sum() == 27 and #compilers() == 0)", env)
  end)

  it("replaces a compiler that has ended without ever being needed", function()
    local env = unreliable "brake-all"
    env.SWITCHCL_COMPILERS = 2
    first_run([[
      faults.host.sleep(3)
      faults.eventually(function() return #compilers() == 1 end)
      shell.write(os.getenv "UNRELIABLE_BUILDS_WITHOUT", "")
      a:neg():exp():sum(1)
      faults.eventually(function() return #compilers() == 2 end)
      os.remove(os.getenv "UNRELIABLE_BUILDS_WITHOUT")]], env)
  end)

  it("times a kernel that follows untimed ones, and keeps them in order", function()
    first_run([[
      local slow = faults.kernel(device, "slow", [=[volatile int n = 0; while (n < 20000000) n++;
        o[0] = 5;]=])
      local double, x = faults.kernel(device, "twice", "o[0] *= 2;"), device:zeros(1, "i32")
      for _ = 1, 3 do
        assert(x:assign(1)[1] == 1) -- a read sends what follows to the queue without a timer
        slow({ global = 1 }, x)
        assert(double({ global = 1, event = true }, x):seconds() > 0)
        assert(x[1] == 10)
      end]], as_nvidia { host = "pocl" })
  end)
end)
