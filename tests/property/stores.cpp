#include "property/stores.hpp"

#include <array>

#include <fmt/format.h>

#include "property/vocabulary.hpp"

namespace formic::property {

std::string Store::type(bool with_capacity) const {
    return fmt::format("{}{}{}>", is_map() ? "map<" + type_text(key, 0) + ", " : "list<", type_text(item, 0),
                       with_capacity ? fmt::format(", {}", capacity) : "");
}

std::vector<Store> roll_stores(Dice& dice) {
    std::vector<Store> stores;
    for (const std::string name :
         {"pLf",  "vLf",  "gLf",  "pLu",  "vLu",  "iLi",  "vLi",  "vLb",  "vLw",  "iLc",
          "vLc",  "vLs",  "iLe",  "vLe",  "vLm",  "pMsi", "vMsi", "gMsi", "pMaf", "iMaf",
          "vMaf", "gMaf", "vMci", "vMif", "vMeu", "vMie", "vMcm", "vMib"}) {
        const Role role = Slot{name}.role();
        const bool has_order = std::string_view("fim").find(name.back()) != std::string_view::npos;
        stores.push_back(
            {name, name[1] == 'M' ? name[2] : '\0', name.back(), dice.between(1, 6),
             dice.one_of({"", "ignore", "drop_oldest", has_order ? "drop_least" : "drop_oldest"}), role,
             role != Role::Var});
    }
    return stores;
}

std::span<const Store> list_queries() {
    static const std::array<Store, 3> queries{{{"host_path($u)", '\0', 'u', longest_answer},
                                               {"host_counts($j)", '\0', 'i', longest_answer},
                                               {"host_crowd($a)", '\0', 'c', longest_answer}}};
    return queries;
}

}  // namespace formic::property
