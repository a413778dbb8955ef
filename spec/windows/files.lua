local cl = require "switchcl"
local expect = require "spec.support.expect"
local json = require "dkjson"
local keep = require("spec.support.portable").keep
local shell = require "spec.support.shell"
local wine = require "spec.windows.support.wine"

describe("on Windows", function()
  local folder
  local function script(text, env)
    return wine.lua(("local folder, device = %q, assert(cl.open()) "):format(wine.path(folder))
      .. text, env)
  end
  local function names() return (shell.run("ls -A " .. shell.quote(folder))) end

  before_each(function() folder = wine.folder() end)

  it("programs are cached in the user's application data, unless others can write there", function()
    local BUILD = 'assert(device:build "kernel void cached(global int *x) { *x = 1; }")'
    local function compiles()
      return script(BUILD, { SWITCHCL_TRACE = 1 }):find "clCreateProgramWithSource" ~= nil
    end
    assert.equal(("%s/cache\t%s/data\n"):format(wine.APP_DATA, wine.APP_DATA),
      script "print(cl.store().cache, cl.store().data)")
    assert.is_true(compiles())
    assert.is_false(compiles())
    local programs = shell.quote(wine.unix(wine.APP_DATA) .. "/cache/programs")
    finally(function() shell.run("chmod 700 " .. programs) end)
    shell.run("chmod 777 " .. programs)
    assert.is_true(compiles())
  end)

  it("a driver's cache is removed only once its worker has gone", function()
    local drivers = shell.quote(wine.unix(wine.APP_DATA) .. "/cache/drivers")
    local function count() return tonumber((shell.run("ls " .. drivers .. " | wc -l"))) end
    wine.lua "cl.clear_cache()"
    assert.equal(1, count())
    script "cl.clear_cache()"
    assert.equal(2, count())
    wine.lua "cl.clear_cache()"
    assert.equal(1, count())
  end)

  it("an array moves to Linux and back, by paths of any length and either slash", function()
    local deep = folder .. ("/a folder with a long name"):rep(12)
    local array = keep(assert(cl.open "pocl")):array({ { 10, 13, 26 }, { 10, 10, 0 } }, "u8")
    shell.write(deep .. "/из Windows.npy", "to be replaced")
    array:save(deep .. "/из Linux.npy")
    script(([[local deep = %q
      device:load(deep .. "/из Linux.npy"):save(deep:gsub("/", "\\") .. "\\из Windows.npy")]])
      :format(wine.path(deep)))
    assert.equal(shell.read(deep .. "/из Linux.npy"), shell.read(deep .. "/из Windows.npy"))
  end)

  it("a path that cannot be used is an error, and leaves nothing behind", function()
    expect.text(script [[
      local a = device:array { 1 }
      for _, name in ipairs { "/absent/a.npy", "", "/a?.npy", "/\255.npy" } do
        print(pcall(a.save, a, folder .. name))
      end
      print(pcall(device.load, device, "NUL"))]],
      "absent/: No such file", "it is not a regular file", "a?.npy")
    assert.equal("", names())
  end)

  it("a kernel includes a header from a folder in any script", function()
    shell.write(folder .. "/заголовки/числа.h", "#define ANSWER 42\r\n")
    assert.equal("42\n", script [[
      local x = device:zeros({ 1 }, "i32")
      assert(device:build('#include "заголовки\\числа.h"\nkernel void k(global int *x) '
        .. "{ *x = ANSWER; }", { name = folder:gsub("/", "\\") .. "\\k.cl" }))
        :kernel "k"({ global = 1 }, x)
      print(x:get(1))]])
  end)

  it("the tuner keeps a journal there, which it locks, and which Linux resumes", function()
    local OPTIONS = [[{ device = device, kernel = "k", params = { BY = { 2, 4 } }, progress = false,
      source = "kernel void k(global float *x) { x[0] /= BY; }", launch = { global = { 1 } },
      args = { device:array { 2 } }, expect = { { 1 } }, journal = folder .. "/журнал.jsonl" }]]
    expect.text(script("local options = " .. OPTIONS .. [[
      local launch = options.launch
      function options.launch()
        options.launch = launch
        print(pcall(cl.tune, options))
        return launch
      end
      cl.tune(options):save(folder .. "/отчёт.json")
      print("resumed", cl.tune(options).resumed)]]), "is in use by another search", "resumed\t2\n")
    assert.equal("журнал.jsonl\nотчёт.json\n", names())
    assert.is_table(json.decode(shell.read(folder .. "/отчёт.json")))
    local tune = assert(load("local cl, device, folder = ... return cl.tune " .. OPTIONS))
    assert.equal(2, tune(cl, keep(assert(cl.open "pocl")), folder).resumed)
  end)

  it("folders are locked, files replaced and addresses claimed", function()
    assert.equal("checked\n", wine.must { wine.build .. "/spec/parts.exe", wine.path(folder) })
  end)

  it("numbers have a decimal point in any locale", function()
    expect.text(script [[
      assert(os.setlocale "German" and ("%.1f"):format(0.5) == "0,5")
      local x = device:array { 1 }
      assert(device:build("kernel void k(global float *x) { *x += STEP; }",
        { defines = { STEP = 0.25 } })):kernel "k"({ global = 1 }, x)
      print(cl.elementwise "y = x * 2.5 + 0.875" { x = x }:get(1) == 4)]], "true\n")
  end)
end)

describe("switchcl.exe, in a prefix that has been moved,", function()
  local prefix
  local function command(...) return { prefix .. "/bin/switchcl.exe", ... } end
  local ALONE = { LUA_PATH_5_4 = "", LUA_CPATH_5_4 = "", WINEPATH = "" }

  lazy_setup(function()
    prefix = wine.folder()
    wine.copy_build(prefix)
  end)

  it("lists and probes the devices", function()
    assert.matches("\nsystem +1 +cpu ", wine.must(command "list", ALONE))
    local report = json.decode(wine.must(command("doctor", "--json"), ALONE):match "{.*")
    assert.equal("clblast.dll", report.clblast.library)
    local probes = report.devices[1].probes
    assert.is_true(probes[1].passed)
    -- PoCL has shared virtual memory, but Wine's OpenCL.dll lacks its functions.
    assert.same({ "svm-pointers", true }, { probes[#probes].name, probes[#probes].absent })
  end)

  it("does not look for CLBlast in the current directory", function()
    local here = shell.folder()
    local function reason()
      local line = wine.command_line(command("doctor", "--json", "--runtime", "absent"))
      local output = wine.shell(("cd %s && %s"):format(shell.quote(here), line))
      return json.decode(output:match "{.*").clblast.reason
    end
    local absent = reason()
    wine.dll("mock", here .. "/clblast.dll")
    assert.equal(absent, reason())
  end)

  it("builds a file, and gives a status for one that is wrong", function()
    local path = shell.write(prefix .. "/100% & ядро.cl",
      "kernel void k(global int *x) { *x = N; }")
    wine.must(command("build", "-D", "N=1", wine.path(path)), ALONE)
    local output, status = wine.run(command("build", wine.path(path)), ALONE)
    expect.text(output, "100% & ядро.cl:1:")
    assert.equal(1, status)
  end)

  it("tunes GEMM, and Linux uses the record", function()
    wine.must(command("tune", "--shape", "64", "--budget", "30"), ALONE)
    local exported = wine.shell(wine.command_line(command("tune", "export")) .. " > "
      .. shell.quote(prefix .. "/records.txt"), ALONE)
    assert.equal("", exported)
    local env = { XDG_DATA_HOME = shell.folder(), SWITCHCL_RUNTIME = "pocl" }
    shell.run("switchcl tune merge " .. shell.quote(prefix .. "/records.txt"), env)
    expect.text(shell.run("switchcl tune explain --shape 64", env),
      shell.read(prefix .. "/records.txt"):match "\nkernel: ([^\r]*)", env.XDG_DATA_HOME)
  end)

  it("ends on Ctrl-C with the status 130", function()
    local line = wine.command_line(command("tune", "--shape", "512", "--budget", "600"))
    local _, status = wine.shell("timeout --preserve-status --foreground -s INT 10 " .. line)
    assert.equal(130, status)
  end)

  it("says that `run` needs Linux", function()
    expect.text(wine.run(command("run", "--", "cmd"), ALONE), "switchcl: unsupported: ", "Linux")
  end)
end)
