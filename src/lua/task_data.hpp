// The table that each run of a Lua task keeps. Between calls it lies packed in the run's record, so snapshots
// and saves have it as they have the data of any task.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lua/packing.hpp"

namespace formic::lua {

/// Keep it outside of `protect`. Its functions can raise, and need an `attach` to the present stack.
class TaskData {
public:
    // docs/lua.md gives the same figures.
    static constexpr std::uint32_t usual_bytes = 1024;
    static constexpr std::uint32_t most_bytes = 65'536;

    /// `anchors` is the place of an empty table.
    void attach(lua_State* lua, Realm& realm, int anchors);
    /// Gives each run so many bytes, and has it start with a copy of the table at `index`.
    void declare(int index, std::uint32_t bytes);
    /// Those of a run's record. It is 0 unless the task has declared data.
    [[nodiscard]] std::uint32_t record_bytes() const { return record_bytes_; }

    void start(void* record) const;
    /// Pushes a new table, unless the record makes no sense.
    bool push(const void* record);
    /// Refuses a table that is not plain or is too large, and then leaves the record as it was.
    void store(int index, void* record);
    /// Replaces each agent in a record of a loaded group. False if the record makes no sense, or no longer
    /// has the room.
    bool relocate(void* record, const std::function<Agent(Agent)>& relocation);

private:
    std::string pack(int index);
    void put(std::string_view bytes, void* record) const;
    /// Into `packed_`.
    bool read(const void* record);

    lua_State* lua_ = nullptr;
    std::uint32_t record_bytes_ = 0;
    std::string initial_;
    Graph graph_;
    Unpacking unpacking_;
    struct Packed {
        std::vector<PackedSlot> root;
        std::vector<PackedObject> objects;

        template <class Stream>
        void fields(Stream& stream) {
            stream(root, objects);
        }
    } packed_;
};

}  // namespace formic::lua
