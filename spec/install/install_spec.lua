-- Installs the build that is at hand. routes.lua starts from the source, by every route.
local User = require "spec.install.user"
local cl = require "switchcl"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local function make(arguments, env)
  local output, status =
    shell.run("umask 077; env -u MAKEFLAGS -u MAKELEVEL make " .. arguments, env)
  assert.equal(0, status, output)
  return output
end

local function find(folder, tests)
  return (shell.run(("cd %s && find . -mindepth 1 %s | sort"):format(shell.quote(folder), tests)))
end

describe("an installation, moved to a folder with a space in its name,", function()
  local user, prefix

  lazy_setup(function()
    user = User.new()
    prefix = user.home .. "/my plâce"
    make("install PREFIX=" .. user.home .. "/first")
    assert(os.rename(user.home .. "/first", prefix))
  end)

  lazy_teardown(function() user:remove() end)

  it("computes and tunes for an ordinary user", function() user:try(prefix, "rusticl") end)

  it("says what to install where there is no runtime", function()
    user:try_without_runtime(prefix)
  end)

  it("has a command that also runs through a link", function()
    assert.matches("\npocl +%d +cpu",
      user:run('ln -s "$P/bin/switchcl" link; ./link list', { P = prefix }))
  end)

  it("gives a C program what it needs, by pkg-config", function()
    local env = { PKG_CONFIG_PATH = prefix .. "/lib/pkgconfig" }
    assert.equal(cl.version .. "\n", user:run("pkg-config --modversion switchcl-opencl", env))
    assert.same({ "", 0 }, { shell.run(('eval "cc -pthread -o %s/host %s $(%s)"'):format(user.home,
      "spec/support/hosts/many_threads.c", "pkg-config --cflags --libs switchcl"), env) })
    expect.text(user:run "readelf -d host", "Shared library: [libswitchcl.so.0]")
    assert.equal("18 of 18 right\n", user:run "./host true oclgrind")
  end)

  it("has a manual page of its version", function()
    expect.text(user:run('cat "$P/share/man/man1/switchcl.1"', { P = prefix }),
      '"switchcl ' .. cl.version .. '"')
  end)

  it("looks for libraries only relative to itself", function()
    local paths = user:run([[cd "$P/lib"; readelf -d *.so.0 switchcl/[lw]* lua/5.4/switchcl/* |
      sed -n 's/.*PATH.*\[\(.*\)\]/\1/p' | sort -u]], { P = prefix })
    assert.equal("$ORIGIN/..\n$ORIGIN/../../..\n", paths)
  end)
end)

describe("make install and uninstall", function()
  it("stay inside DESTDIR, and let everyone read whatever the umask", function()
    local stage, prefix = shell.folder() .. "/it's \"a\" stage", shell.folder() .. "/prefix"
    local places = (" DESTDIR=%s PREFIX=%s"):format(shell.quote(stage), prefix)
    make("install" .. places)
    expect.text(find(stage .. prefix, "-type f"), "./bin/switchcl\n", "./lib/libswitchcl.so.0\n",
      "./include/switchcl/drop-in/CL/cl.h\n", "./share/lua/5.4/switchcl/init.lua\n")
    assert.equal("./lib/libswitchcl.so\n./lib/switchcl/libOpenCL.so\n" ..
      "./lib/switchcl/libswitchcl-icd.so\n",
      find(stage .. prefix, "-type l -xtype f"))
    assert.equal("", find(stage, "! -type l ! -perm 644 ! -perm 755"))
    assert.is_nil((io.open(prefix)))
    make("uninstall" .. places)
    assert.equal("", find(stage, "! -type d") .. find(stage .. prefix, "-name 'switchcl*'"))
  end)

  it("can be repeated, need no build to uninstall, and leave other files alone", function()
    local home = shell.folder()
    local others = "./bin/other\n./share/lua/5.4/switchcl/mine.lua\n"
    for file in others:gmatch "%S+" do shell.write(home .. "/my local/" .. file, "") end
    for _ = 1, 2 do make("install 'PREFIX=~/my local'", { HOME = home }) end
    expect.text(find(home, "-type f"), "./my local/bin/switchcl\n")
    for _ = 1, 2 do
      make(("uninstall 'PREFIX=~/my local' BUILD=%s/none"):format(home), { HOME = home })
    end
    assert.equal(others, find(home .. "/my local", "! -type d"))
  end)
end)

describe("make dist", function()
  it("packs the source under the version's name, with the rockspec of that version", function()
    local release = "switchcl-" .. cl.version
    local tarball = make("dist BUILD=" .. shell.folder()):match "(%S+)\n$"
    assert.equal(release .. ".tar.gz", tarball:match "[^/]*$")
    local listing = "\n" .. shell.run("tar -tzf " .. tarball)
    for name in shell.run "ls -A":gmatch "[^\n]+" do
      local wanted = name:match "^%u" or name:match "rockspec$" or name == "src" or name == ".ci"
      if wanted then expect.text(listing, ("\n%s/%s"):format(release, name)) end
    end
    assert.is_nil(listing:find("\n" .. release .. "/build", 1, true))

    local rockspec = {}
    assert(loadfile(release .. "-1.rockspec", "t", rockspec))()
    assert.same({ cl.version .. "-1", release .. ".tar.gz" },
      { rockspec.version, rockspec.source.url })
  end)
end)
