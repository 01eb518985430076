#include "lua/task_data.hpp"

#include <algorithm>
#include <cstring>

#include "save/bytes.hpp"

namespace formic::lua {
namespace {

/// A record starts with the length of what is packed after it.
using PackedLength = std::uint32_t;

void check_plain(const Object& object) {
    const auto is_metatable = [](const Slot& slot) { return slot.key.kind == Item::Kind::Nil; };
    const char* what = nullptr;
    if (object.kind == Object::Kind::Function) what = "a function";
    if (object.kind == Object::Kind::Foreign) what = "a token or an object of the game's";
    if (object.kind == Object::Kind::Table && std::ranges::any_of(object.slots, is_metatable))
        what = "a table with a metatable";
    if (what != nullptr)
        refuse(
            "a task's data holds numbers, strings, booleans, vectors, agents, views and tables of those, not "
            "{}",
            what);
}

}  // namespace

void TaskData::attach(lua_State* lua, Realm& realm, int anchors) {
    lua_ = lua;
    graph_.attach(lua, realm, anchors);
    graph_.truncate(0);
}

void TaskData::declare(int index, std::uint32_t bytes) {
    record_bytes_ = bytes;
    initial_ = pack(index);
}

// Nothing raises once it has read the table.
std::string TaskData::pack(int index) {
    graph_.truncate(0);
    const Item table = graph_.read(index);
    graph_.read_from(0);
    std::ranges::for_each(graph_.objects, check_plain);
    Object root{.slots = {{{}, table}}};
    Packing packing(graph_, {&root, 1});
    packed_ = {packing.pack(root.slots), packing.objects()};
    std::string bytes = runtime::encode(packed_);
    if (const std::size_t needed = sizeof(PackedLength) + bytes.size(); needed > record_bytes_)
        refuse("the task's data takes {} bytes, and has room for {}; give the task more 'data_bytes'", needed,
               record_bytes_);
    return bytes;
}

// With zeros after it, so that saves are alike and pack well.
void TaskData::put(std::string_view bytes, void* record) const {
    const auto length = static_cast<PackedLength>(bytes.size());
    std::memset(record, 0, record_bytes_);
    std::memcpy(record, &length, sizeof length);
    bytes.copy(static_cast<char*>(record) + sizeof length, length);
}

void TaskData::start(void* record) const {
    put(initial_, record);
}

void TaskData::store(int index, void* record) {
    put(pack(index), record);
}

bool TaskData::read(const void* record) {
    PackedLength length = 0;
    std::memcpy(&length, record, sizeof length);
    return length <= record_bytes_ - sizeof length &&
           runtime::decode({static_cast<const char*>(record) + sizeof length, length}, packed_) &&
           packed_.root.size() == 1;
}

bool TaskData::relocate(void* record, const std::function<Agent(Agent)>& relocation) {
    if (!read(record)) return false;
    const auto move = [&](PackedItem& item) {
        if (item.kind != Item::Kind::Agent) return;
        const Agent now = relocation(unpack_plain(item).agent());
        item.number = std::uint64_t{now.generation} << 32U | now.row;
    };
    for (PackedObject& object : packed_.objects) {
        for (PackedSlot& slot : object.slots) {
            move(slot.key);
            move(slot.value);
        }
    }
    const std::string bytes = runtime::encode(packed_);
    if (sizeof(PackedLength) + bytes.size() > record_bytes_) return false;
    put(bytes, record);
    return true;
}

bool TaskData::push(const void* record) {
    if (!read(record)) return false;
    graph_.truncate(0);
    unpacking_.begin(graph_, packed_.objects);
    const Item table = unpacking_.unpack(packed_.root[0].value).value_or(Item{});
    if (unpacking_.take_loss() || table.kind != Item::Kind::Object ||
        graph_.objects[table.bits].kind != Object::Kind::Table)
        return false;
    graph_.push(table);
    return true;
}

}  // namespace formic::lua
