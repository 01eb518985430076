#include <map>
#include <vector>

#include "property/grammar.hpp"

namespace formic::property::grammar {
namespace {

using BySort = std::map<char, std::vector<std::string_view>>;

}  // namespace

Patterns archetype_operations(char sort) {
    static const BySort patterns{
        {'f', {"$c.@f", "$c.@f", "since($m)", "since(^m)", "($m - $m)"}},
        {'i', {"$c.@i", "$c.rank", "rank"}},
        {'b',
         {"$c.@b", "is($a, ant)", "is($c, bee)", "is($a, bug)", "is($C, winged)", "($e == $E)", "(#e != $e)",
          "($e == ?s)", "($m < $m)", "($m <= $m)", "($m > $m)", "($m >= $m)", "($m == $m)", "($m != $m)",
          "(since($m) > 0.1s)", "($c == $k)"}},
        {'u', {"$c.@u"}},
        {'w', {"$c.@w"}},
        {'s', {"$c.@s"}},
        {'a', {"$c", "$c.@a"}},
    };
    const auto found = patterns.find(sort);
    return found != patterns.end() ? Patterns(found->second) : Patterns();
}

Patterns archetype_statements() {
    static const std::vector<std::string_view> patterns{"^c = $C", "^c = self", "^k = $c",
                                                        "^o = $c", "^e = $E",   "^s = $e",
                                                        "^m = $m", "^m = now",  "^m += $n"};
    return patterns;
}

Patterns initials(char sort) {
    static const BySort patterns{
        {'f', {"pf0", "~f * ~f", "random(~f, 4)", "scaled(~f)", "sum(pLf)", "rank", "since(gm0)"}},
        {'i', {"~i", "rank * 3 / 2", "size(pLu) + pMsi[~s]", "int(random() * 5)"}},
        {'b', {"~b", "pf0 > ~f", "random() < 0.5"}},
        {'u', {"~u", "vec2(random(), ~f)", "best(x in pLu, x.y)"}},
        {'w', {"~w * ~f"}},
        {'s', {"~s", "pe0"}},
        {'k', {"self"}},
        {'o', {"pc0"}},
        {'a', {"self", "ga0"}},
        {'c', {"self", "~c"}},
        {'e', {"~e", "if(~b, pe0, #e)"}},
        {'m', {"now", "now + ~f", "~m"}},
    };
    return patterns.at(sort);
}

Patterns ranges() {
    static const std::vector<std::string_view> patterns{"range(3)", "range(0)", "range($i % 5)",
                                                        "range(min($j, 4))"};
    return patterns;
}

Patterns item_changes(char sort) {
    static const BySort patterns{
        {'f', {" = $n", " += $n", " *= $n"}},
        {'i', {" = $j", " += $j", " /= $j"}},
        {'b', {" = $b"}},
        {'u', {" = $u", " += $u", ".x = $n", ".y -= $n"}},
        {'w', {" = $w", " *= $n", ".z += $n"}},
        {'s', {" = $s"}},
        {'c', {" = $C"}},
        {'e', {" = $E"}},
        {'m', {" = $m", " = now", " -= $n"}},
    };
    return patterns.at(sort);
}

}  // namespace formic::property::grammar
