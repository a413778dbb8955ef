#include "devices.h"

#include "options.h"

#include <octave/oct-map.h>
#include <switchcl/remote.h>

#include <algorithm>
#include <cmath>

namespace switchcl {
namespace {

// A device stays open once it has been used, so that going back to it finds its arrays and kernels.
// This is never destroyed: when static objects go, a driver in this process may have gone already.
struct open_devices {
  std::map<std::string, std::shared_ptr<swcl_device>> by_identity;
  std::map<std::string, swcl_device *> by_request; // a device has several names
  swcl_device *current = nullptr;
} &devices = *new open_devices;

std::string key_of(const std::string &runtime, size_t number, const swcl_runtime_options &how) {
  std::string key = runtime + '\0' + std::to_string(number) + (how.isolate ? " isolated " : " ") +
                    std::to_string(how.timeout);
  for (const char *const *setting = how.env; setting && *setting; setting++)
    key.append(1, '\0').append(*setting);
  return key;
}

std::vector<const char *> read_env(options &given) {
  std::vector<const char *> settings;
  for (const auto &[name, value] : given.fields("env"))
    settings.push_back(given.keep(std::string(name) + "=" + text_of(value, "a value in env")));
  settings.push_back(nullptr);
  return settings;
}

swcl_device *open_device(const octave_value_list &arguments) {
  const std::string runtime = text_of(arguments(0), "the runtime");
  options given(arguments.slice(1, arguments.length() - 1),
                {"remote", "device", "isolate", "timeout", "env"});
  const double wanted = given.positive("device");
  if (wanted != std::trunc(wanted) || wanted > INT_MAX) misuse("device must be a whole number");
  const auto number = static_cast<size_t>(wanted);
  const std::vector<const char *> env = read_env(given);
  const swcl_runtime_options how = {given.flag("isolate", true), given.positive("timeout"),
                                    env.data()};
  const char *name = runtime.empty() ? nullptr : runtime.c_str(), *remote = given.text("remote");
  if (remote && !how.isolate) misuse("a remote device is always isolated");
  const swcl_remote_options far = {sizeof far, remote, name, how.timeout, how.env};
  swcl_device *&device =
      devices.by_request[key_of(remote ? runtime + '@' + remote : runtime, number, how)];
  if (!device) {
    const auto opened = remote ? make<swcl_device>(swcl_device_open_remote, &far, number)
                               : make<swcl_device>(swcl_device_open, name, number, &how);
    const swcl_device_description *about = swcl_device_describe(opened.get());
    const std::string identity = key_of(about->path, about->number, about->options);
    device = devices.by_identity.emplace(identity, opened).first->second.get();
  }
  return device;
}

octave_scalar_map describe(const swcl_device_info &info) {
  octave_scalar_map map;
#define TEXT(field) map.assign(#field, std::string(info.field))
#define NUMBER(field) map.assign(#field, static_cast<double>(info.field))
#define FLAG(field) map.assign(#field, info.field)
  TEXT(name), TEXT(vendor), TEXT(version), TEXT(driver), TEXT(platform), TEXT(type);
  NUMBER(global_memory), NUMBER(local_memory), NUMBER(max_allocation), NUMBER(max_group_size);
  NUMBER(compute_units), NUMBER(clock_mhz), NUMBER(compute_capability);
  FLAG(fp64), FLAG(unified_memory);
  return map;
}

// A 1xN struct array, which has the model's fields even if it is empty.
template <class Item, class Describe>
octave_map row_of(const Item *items, size_t count, const Describe &describe_one) {
  octave_map row(dim_vector(1, static_cast<octave_idx_type>(count)), describe_one(Item{}).keys());
  for (octave_idx_type i = 0; i < row.numel(); i++) row.fast_elem_insert(i, describe_one(items[i]));
  return row;
}

octave_scalar_map describe_runtime(const swcl_runtime_info &runtime) {
  const auto text = [](const char *maybe) { return std::string(maybe ? maybe : ""); };
  octave_scalar_map map;
  map.assign("name", text(runtime.name));
  map.assign("path", text(runtime.path));
  map.assign("origin", text(runtime.origin));
  map.assign("ok", !runtime.reason);
  map.assign("reason", text(runtime.reason));
  map.assign("devices", row_of(runtime.devices, runtime.device_count, describe));
  return map;
}

} // namespace

octave_value list_runtimes(const octave_value_list &pairs) {
  options given(pairs, {"remote", "timeout", "env"});
  const std::vector<const char *> env = read_env(given);
  const swcl_runtime_options how = {true, given.positive("timeout"), env.data()};
  const swcl_remote_options far = {sizeof far, given.text("remote"), nullptr, how.timeout, how.env};
  const auto survey = far.remote ? make<swcl_survey>(swcl_survey_take_remote, &far)
                                 : make<swcl_survey>(swcl_survey_take, &how);
  return row_of(survey->runtimes, survey->count, describe_runtime);
}

swcl_device *current_device() {
  if (!devices.current) use_device(ovl(""));
  return devices.current;
}

void use_device(const octave_value_list &arguments) { devices.current = open_device(arguments); }

swcl_device *default_device() { return open_device(ovl("")); }

void reset_device(const octave_value_list &arguments) {
  swcl_device *device = open_device(arguments);
  const bool in_use = device == devices.current;
  if (in_use) devices.current = nullptr;
  swcl_device_close(device);
  for (auto request = devices.by_request.begin(); request != devices.by_request.end();)
    request = request->second == device ? devices.by_request.erase(request) : std::next(request);
  devices.by_identity.erase(std::find_if(devices.by_identity.begin(), devices.by_identity.end(),
                                         [&](auto &one) { return one.second.get() == device; }));
  if (in_use) use_device(arguments);
}

octave_value describe_device(swcl_device *device) {
  const swcl_device_description &about = *swcl_device_describe(device);
  octave_scalar_map map = describe(about.info), env;
  for (const char *const *setting = about.options.env; setting && *setting; setting++) {
    const std::string text = *setting;
    env.assign(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  map.assign("runtime", about.runtime);
  map.assign("path", about.path);
  map.assign("number", static_cast<double>(about.number));
  map.assign("isolated", about.options.isolate);
  map.assign("timeout", about.options.timeout > 0 ? about.options.timeout : INFINITY);
  map.assign("env", env);
  map.assign("worker", static_cast<double>(swcl_device_process(device)));
  return map;
}

void finish_devices() {
  for (const auto &[identity, device] : devices.by_identity) call(swcl_device_finish, device.get());
}

void close_devices() {
  for (const auto &[identity, device] : devices.by_identity) swcl_device_close(device.get());
  devices = {};
}

} // namespace switchcl
