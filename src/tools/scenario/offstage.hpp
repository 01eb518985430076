// The groups of agents that a scenario has streamed out.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/scenario/stage.hpp"

namespace formic::scenario {

class Offstage {
public:
    explicit Offstage(Stage& stage) : stage_(stage) {}

    /// Leaves out despawned agents. After an error, nothing has changed.
    Status stream_out(const StreamOut& step);
    /// The agents get their names back. After an error, the group is still out.
    Result<Migration> stream_in(const StreamIn& step);

    /// A save of the world has neither the groups that are out, nor who is who among those that came back. So
    /// call these when one has been written or read.
    void note_save(const std::filesystem::path& path);
    void note_load(const std::filesystem::path& path);

private:
    struct Group {
        std::vector<std::byte> bytes;
        std::vector<Agent> outsiders;
    };
    using Groups = std::map<std::string, std::shared_ptr<const Group>>;  // By label.
    struct Memo {
        Groups groups;
        Namebook::Moves moves;
    };

    Stage& stage_;
    Groups groups_;
    std::map<std::filesystem::path, Memo> memos_;
};

}  // namespace formic::scenario
