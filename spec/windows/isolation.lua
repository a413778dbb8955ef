local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local wine = require "spec.windows.support.wine"

local FAULTY = wine.path(wine.build .. "/spec/faulty.dll")
local MULTIPLY = [[
  local a = device:array({ { 1, 2 }, { 3, 4 } }, "f32")
  print("product", (a * a):get(2, 2)) ]]
local LAUNCH = [[
  local function launch(name)
    local o = device:zeros({ 64 }, "i32")
    assert(device:build(case(name), { timeout = 120 })):kernel "k"({ global = 64, group = 8 }, o)
    return o:to_table()
  end ]]

local function opening(variable, fault, runtime)
  return ("local device = assert(cl.open { runtime = %q, env = { %s = %q } }) ")
    :format(runtime or FAULTY, variable, fault)
end

describe("under Wine, PoCL", function()
  it("multiplies, builds and tunes, and survives a compiler's crash and a kernel's", function()
    local output = wine.lua([[local device = assert(cl.open()) ]] .. LAUNCH .. MULTIPLY .. [[
      print("compiler", select(2, device:build(case "compiler_segfault")))
      print("kept", a:get(2, 1))
      print("kernel", select(2, pcall(launch, "kernel_segfault")))
      print("lost", select(2, pcall(a.get, a, 2, 1)))
      local result = cl.tune { device = device, kernel = "k", params = { BY = { 0, 2, 4 } },
        source = "kernel void k(global int *x) { (BY ? x : (global volatile int *)8)[0] *= BY; }",
        launch = { global = { 1 } }, args = { device:array({ 21 }, "i32") }, expect = { { 42 } } }
      for _, trial in ipairs(result.trials) do print("trial", trial.params.BY, trial.status) end
      print("best", result.best.params.BY) ]] .. MULTIPLY:gsub("product", "again"))
    expect.text(output, "product\t22.0\n", "compiler\tswitchcl: crash: ", "No array was lost",
      "kept\t3.0\n", "kernel\tswitchcl: crash: ", "while running kernel 'k'",
      "lost\tswitchcl: lost: ", "trial\t0\tcrash\n", "trial\t2\tok\n", "trial\t4\twrong\n",
      "best\t2\n", "again\t22.0\n")
  end)

  it("is stopped at a deadline, and leaves a report that repeats the calls", function()
    local output = wine.lua([[local device = assert(cl.open { timeout = 20 }) ]] .. LAUNCH .. [[
      print(pcall(launch, "kernel_hang"))
      print(device:build(case "compiler_abort"))]] .. MULTIPLY)
    expect.text(output, "switchcl: timeout: ", "deadline of 20 s", "product\t22.0\n")
    local report = output:match ".*\nreport: ([^\t\n]*)"
    expect.text(report, wine.APP_DATA .. "/data/crashes/")
    expect.text(shell.read(wine.unix(report) .. "/report.txt"), "\nsystem: Windows ", "source-1.cl")
    expect.text(wine.shell(("sh %s/repeat.sh wine"):format(shell.quote(wine.unix(report)))),
      "building source-1.cl", "llvm_fatal_error")
  end)

  it("passes more than the channel and the window hold, from several threads", function()
    expect.text(wine.lua [==[
      local device = assert(cl.open())
      local bytes = string.pack("<i4i4i4", 1, 2, 3):rep(4 << 20)
      assert(device:from_bytes(bytes, { #bytes }, "u8"):to_bytes() == bytes)
      local builds = {}
      for i = 1, 3 do
        builds[i] = device:build_later(([=[constant int big[1 << 20] = { %d, [(1 << 20) - 1] = 7 };
          kernel void k(global int *x) { x[0] = big[x[0]] + big[x[1]]; }]=]):format(i))
      end
      for _, build in ipairs(builds) do
        local program, x = assert(build:wait()), device:array({ 0, (1 << 20) - 1 }, "i32")
        program:kernel "k"({ global = 1 }, x)
        print(x:get(1), #program:binary() > 1 << 22)
      end]==], "8\ttrue\n9\ttrue\n10\ttrue\n")
  end)
end)

describe("a Windows driver", function()
  for fault, words in pairs {
    violation = "died of an access violation (0xC0000005)",
    overflow = "died of a stack overflow (0xC00000FD)",
    ["overflow in a thread"] = "died of a stack overflow (0xC00000FD)",
    abort = "died of a fatal error (0xC0000409)",
    assertion = "died of a fatal error (0xC0000409)",
    exit = "exited with status 7",
    kill = "was killed",
  } do
    it(("that ends by %s is an error, and starts no debugger"):format(fault), function()
      local output = wine.lua(opening("IN_FINISH", fault) .. [[
        print(select(2, pcall(device.finish, device)))]] .. MULTIPLY)
      expect.text(output, ("switchcl: crash: the driver faulty %s in clFinish"):format(words),
        "\nreport: ", "product\t22.0\n")
      assert.is_nil(output:match "Unhandled")
    end)
  end

  it("that hangs in its compiler costs no array", function()
    expect.text(wine.lua(opening("IN_BUILD", "hang") .. [[
      local a = device:array { 5 }
      print(device:build("kernel void hangs() {}", { timeout = 1 }))
      print(a:get(1))]]), "switchcl: timeout: ", "No array was lost", "\n5.0\n")
  end)

  it("has the end of a flood on its stderr in the error", function()
    local output = wine.lua(opening("IN_FINISH", "chatter")
      .. "print(pcall(device.finish, device))")
    expect.text(output, "its last output:\n", " 2999\n", " 3000\n")
    assert.is_true(#output < 8192)
  end)

  it("prints on the host's standard output", function()
    expect.text(wine.lua(opening("IN_FINISH", "print") .. "device:finish()"), "from the driver\n")
  end)

  for isolate, where in pairs { [false] = "in process", [true] = "isolated" } do
    it("gets its variables and prints through another C library, " .. where, function()
      assert.equal("from UCRT\n", wine.lua(([[
        local options = { runtime = %q, isolate = %s,
          env = { IN_FINISH = "ucrt", WORDS = "from UCRT", UNUSED = "Жук" } }
        assert(cl.open(options))
        assert(cl.open(options)):finish()]]):format(FAULTY, isolate)):match "[^\n]*\n?")
    end)
  end

  it("gets its variables in order, and one of each name in whatever case", function()
    expect.text("\n" .. wine.lua(([[assert(cl.open { runtime = %q,
      env = { IN_FINISH = "settings", SPEC_D = "own", spec_b = "own" } }):finish()]])
      :format(FAULTY), { SPEC_C = "host", SPEC_B = "host", SPEC_A = "host" }),
      "\nSPEC_A=host\nspec_b=own\nSPEC_C=host\nSPEC_D=own\n")
  end)
end)

describe("a worker", function()
  -- Its command line has the driver's path, and so has that of the program that it starts.
  for how, signal in pairs { ["is killed"] = "KILL", ["gets SIGTERM"] = "TERM" } do
    it("and its children end when the host " .. how, function()
      local folder = shell.folder()
      local driver = wine.dll("faulty", folder .. "/faulty.dll")
      local child = ('start lua.exe -e "while true do end --%s"'):format(driver)
      local count = ("pgrep -cf '%s/[f]aulty'"):format(folder:match "[^/]*$")
      local output = wine.when_ready(wine.lua_words(opening("IN_FINISH", child, driver) ..
        'device:finish() print "ready" while true do end'), ([[%s; kill -%s $host
          for i in $(seq 300); do [ $(%s) = 0 ] || sleep 0.1; done; %s]])
        :format(count, signal, count, count))
      assert.matches("^2\n.*0\n", output)
    end)
  end

  it("is stopped by Ctrl-C, after which the device works", function()
    local output, status = wine.when_ready(wine.lua_words(opening("IN_FINISH", "hang") .. [[
      print(pcall(function() print "ready" device:finish() end))]] .. MULTIPLY),
      "sleep 1; kill -INT $host")
    expect.text(output, "false\t", "interrupted", "product\t22.0\n")
    assert.equal(0, status)
  end)

  it("keeps its arrays if Ctrl-C comes between calls", function()
    expect.text(wine.when_ready(wine.lua_words [[
      local a = assert(cl.open()):array { 5 }
      print(pcall(function() print "ready" while true do end end))
      print(a:get(1))]], "kill -INT $host"), "interrupted!\n5.0\n")
  end)

  -- Wine can deadlock if a process exits while another of its threads is still mapping memory.
  it("lets its host exit in the middle of a build", function()
    assert.equal("leaving\n", wine.lua(opening("IN_BUILD", "hang") .. [[
      local pending = device:build_later "kernel void unfinished() {}"
      local began = os.time()
      repeat until os.time() > began + 2
      print(pending.done or "leaving")
      os.exit(0)]]))
  end)

  it("that is missing is named in the error", function()
    local words, folder = wine.lua_words_in_copy 'print(cl.open "system")'
    assert(os.remove(folder .. "/switchcl-worker.exe"))
    expect.text(wine.must(words), "cannot start " .. wine.path(folder) .. "/switchcl-worker.exe")
  end)
end)
