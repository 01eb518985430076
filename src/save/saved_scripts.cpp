#include "save/saved_scripts.hpp"

#include <algorithm>
#include <filesystem>

#include "save/list_pairing.hpp"

namespace formic::runtime {
namespace {

// Without the folder, which differs from one machine to the next.
std::string name_of_script(const Scripting& scripting, std::uint32_t script) {
    const auto hook = std::ranges::find(scripting.hooks, script, &Hook::script);
    if (hook == scripting.hooks.end() || !hook->where.file) return {};
    return std::filesystem::path(hook->where.file->name()).filename().string();
}

}  // namespace

std::vector<SavedScript> capture_scripts(const PopulationRunner& runner) {
    std::vector<SavedScript> saved;
    for (std::uint32_t index = 0; index < runner.scripts().size(); ++index)
        saved.push_back({name_of_script(*runner.program().script, index), runner.scripts()[index]->memory()});
    return saved;
}

std::vector<std::string> put_back_scripts(const PopulationRunner& runner,
                                          std::span<const SavedScript> saved) {
    const auto scripts = runner.scripts();
    ListPairing pairs(saved.size(), scripts.size());
    for (std::uint32_t now = 0; now < scripts.size(); ++now) {
        const std::string name = name_of_script(*runner.program().script, now);
        for (std::uint32_t before = 0; before < saved.size(); ++before) {
            if (saved[before].name == name && pairs.are_free(before, now)) pairs.pair(before, now);
        }
    }
    // One that stands where another stood has been renamed.
    if (saved.size() == scripts.size())
        pairs.pair_neighbours([](std::uint32_t, std::uint32_t) { return 1U; });

    std::vector<std::string> lost;
    for (std::uint32_t now = 0; now < scripts.size(); ++now) {
        const std::uint32_t before = pairs.earlier_of(now);
        for (std::string& name :
             scripts[now]->remember(before != ListPairing::none ? saved[before].memory : ""))
            lost.push_back(std::move(name));
    }
    for (std::uint32_t before = 0; before < saved.size(); ++before) {
        if (pairs.present_of(before) == ListPairing::none && !saved[before].memory.empty())
            lost.push_back(saved[before].name);
    }
    return lost;
}

}  // namespace formic::runtime
