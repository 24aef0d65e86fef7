#include "devices/selection.h"

#include "core/error.h"
#include "cpu/cpu_device.h"
#include "cuda/cards.h"

#include <charconv>
#include <optional>

namespace rebrook::runtime {
namespace {

thread_local Device *chosen = nullptr;

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<size_t> parse_number(std::string_view text) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Device &preferred_card(const std::vector<Device *> &cards) {
  if (const std::string_view adapter = variable("BRT_ADAPTER"); !adapter.empty()) {
    if (const auto number = parse_number(adapter); number && *number < cards.size())
      return *cards[*number];
    notify_once(concat("BRT_ADAPTER=", adapter, " is not a card's number, 0 to ", cards.size() - 1,
                       "; using card 0"));
    return *cards[0];
  }
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                           "MPI_LOCALRANKID", "SLURM_LOCALID"})
    if (const auto rank = parse_number(variable(name)))
      return *cards[*rank % cards.size()];
  return *cards[0];
}

} // namespace

Device &device_named(std::string_view name) {
  if (name != "cpu" && name != "cuda" && !variable("BRT_RUNTIME").empty())
    name = variable("BRT_RUNTIME");
  if (name == "cpu")
    return cpu_device();

  const Cards &cards = cuda_cards();
  if (name == "cuda" && cards.devices.empty())
    fail("the cuda back end was asked for, but ", cards.obstacle,
         "; set BRT_RUNTIME=cpu to run on the CPU");
  if (name == "ogl")
    notify_once("streams are not OpenGL textures in this build; running as without 'ogl'");
  else if (!name.empty() && name != "cuda" && name != "dx9" && name != "ctm" && name != "cal")
    notify_once(concat("there is no back end '", name, "'; the choices are cuda and cpu"));
  if (!cards.devices.empty())
    return preferred_card(cards.devices);
  notify_once("running on the CPU, because " + cards.obstacle);
  return cpu_device();
}

Device &current_device() {
  if (chosen == nullptr)
    chosen = &device_named("");
  return *chosen;
}

Device *chosen_device() { return chosen; }

void choose_device(Device *device) { chosen = device; }

bool gpu_is_required() { return variable("BRT_RUNTIME") == "cuda"; }

} // namespace rebrook::runtime

rebrook::detail::ModuleOwner::~ModuleOwner() { runtime::unload_from_cards(module_); }
