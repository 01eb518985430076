#include "tools/tune/settings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/reading.hpp"

namespace formic::tuning {
namespace {

constexpr std::size_t most_numbers_in_generation = 20'000'000;

bool allows(const NamedSetting& setting, double value) {
    return value >= setting.least && value <= setting.most;
}

void read_into(TuneMethod& method, const NamedSetting& /*setting*/, const formats::Node& node,
               Diagnostics& diagnostics) {
    const auto* found = std::ranges::find(method_names, node.text.value);
    if (found == method_names.end()) return formats::report_expected(node, "cmaes or genetic", diagnostics);
    method = static_cast<TuneMethod>(found - method_names.begin());
}

void read_into(std::uint32_t& count, const NamedSetting& setting, const formats::Node& node,
               Diagnostics& diagnostics) {
    const auto read = formats::read_whole_number(node, static_cast<std::uint64_t>(setting.least),
                                                 static_cast<std::uint64_t>(setting.most), diagnostics);
    count = static_cast<std::uint32_t>(read.value_or(count));
}

void read_into(double& number, const NamedSetting& setting, const formats::Node& node,
               Diagnostics& diagnostics) {
    number = formats::read_number(node, diagnostics).value_or(number);
    if (allows(setting, number)) return;
    formats::report_expected(node, fmt::format("a number from {} to {}", setting.least, setting.most),
                             diagnostics);
}

}  // namespace

std::string flag_of(const NamedSetting& setting) {
    std::string flag = fmt::format("--{}", setting.name);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

double value_of(const NamedSetting& setting, const TuneSettings& settings) {
    return std::visit([&](auto member) { return static_cast<double>(settings.*member); }, setting.member);
}

void read_setting(const NamedSetting& setting, const formats::Node& node, TuneSettings& settings,
                  Diagnostics& diagnostics) {
    std::visit([&](auto member) { read_into(settings.*member, setting, node, diagnostics); }, setting.member);
}

Status check_settings(const TuneSettings& settings, std::size_t genes) {
    for (const NamedSetting& setting : named_settings) {
        if (const double value = value_of(setting, settings); !allows(setting, value)) {
            return Error(fmt::format("'{}' must be from {} to {}, not {}", setting.name, setting.least,
                                     setting.most, value));
        }
    }
    if (settings.method == TuneMethod::Genetic && settings.elites >= settings.population) {
        return Error(fmt::format("{} elites leave no room for children in a population of {}",
                                 settings.elites, settings.population));
    }
    if (genes * settings.population <= most_numbers_in_generation) return {};
    return Error(fmt::format("a population of {} with {} numbers each is too large: the limit is {} in all",
                             settings.population, genes, most_numbers_in_generation));
}

}  // namespace formic::tuning
