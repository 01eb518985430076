#include "property/grammar.hpp"

#include <map>
#include <vector>

namespace formic::property::grammar {
namespace {

using List = std::vector<std::string_view>;

List operator+(List first, const List& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

List float_operations() {
    return {"($f + $n)",
            "($n + $f)",
            "($f - $n)",
            "($n - $f)",
            "($f * $n)",
            "($n * $f)",
            "($n / $n)",
            "($f % $n)",
            "($n % $f)",
            "(-($f))",
            "if($b, $f, $n)",
            "if($b, $i, $f)",
            "min($f, $n)",
            "max($n, $f)",
            "min($n, $n, $f)",
            "max($f, $n, $n)",
            "clamp($f, $n, $n)",
            "clamp($n, #f, $f)",
            "abs($f)",
            "sign($f)",
            "floor($n)",
            "ceil($n)",
            "round($n)",
            "float($n)",
            "float($b)",
            "sqrt($n)",
            "exp($n)",
            "log($n)",
            "pow($n, $n)",
            "sin($n)",
            "cos($n)",
            "tan($n)",
            "atan2($n, $n)",
            "asin($n / 4)",
            "acos($n / 4)",
            "lerp($n, $n, $n)",
            "ramp($n, $n, $n)",
            "triangle($n, -1, $n, 3)",
            "trapezoid($n, $n, 0, 1, $n)",
            "($f and $n)",
            "($f or $n)",
            "(not $f)",
            "blur($n, $n)",
            "net($u, $b).y",
            "random($n, $n)",
            "dot($u, $u)",
            "dot($w, $w)",
            "cross($u, $u)",
            "length($u)",
            "length($w)",
            "distance($u, $u)",
            "distance($w, $w)",
            "$u.x",
            "$u.y",
            "$w.x",
            "$w.y",
            "$w.z",
            "$k.@f",
            "$o.@f",
            "host_sense($n, $j)"};
}

List bool_operations() {
    return {"($n < $n)",
            "($n <= $n)",
            "($n > $n)",
            "($n >= $n)",
            "($n == $n)",
            "($n != $n)",
            "($i < $i)",
            "($i >= $i)",
            "($i == $i)",
            "($b == $b)",
            "($b != $b)",
            "($u == $u)",
            "($w != $w)",
            "($s == $s)",
            "($s != $s)",
            "($a == $a)",
            "($k != $a)",
            "($b and $b)",
            "($b or $b)",
            "($b && $b || $b)",
            "(not $b)",
            "(!$b)",
            "($b and random() < 0.5)",
            "($b or random() < 0.5)",
            "($b and host_sees($a))",
            "(host_sees($a) or $b)",
            "if($b, $b, $b)",
            "alive($a)",
            "$k.@b",
            "$o.@b",
            "(time_in_state > 0.1)"};
}

List vector_operations() {
    return {"($v + $v)",
            "($v - $v)",
            "($v * $v)",
            "($v / $v)",
            "($v * $n)",
            "($n * $v)",
            "($v / $n)",
            "($n / $v)",
            "(-($v))",
            "if($b, $v, $v)",
            "lerp($v, $v, $n)",
            "normalize($v)",
            "limit($v, $n)",
            "seek($v, $v, $n)",
            "flee($v, $v, $n)",
            "arrive($v, $v, $n, $n)",
            "wander($v, $n, $n)",
            "$k.@v",
            "$o.@v"};
}

}  // namespace

Patterns leaves(char sort) {
    static const List vectors{"?v", "^v", "^v", "~v"};
    static const std::map<char, List> patterns{
        {'f',
         {"?f", "?f", "?f", "^f", "^f", "^f", "#f", "~f", "~f", "dt", "time_in_state", "random()", "pi",
          "self.@f", "250ms"}},
        {'i', {"?i", "?i", "^i", "^i", "#i", "~i"}},
        {'j', {"$i"}},
        {'b', {"?b", "^b", "~b", "in($S)", "(?f < ~f)", "(?f > ^f)"}},
        {'u', vectors},
        {'w', vectors},
        {'s', {"?s", "^s", "~s", "host_mood()"}},
        {'k', {"?k", "?k", "^k", "self"}},
        {'o', {"?o", "?o", "^o"}},
        {'a', {"?a", "^a", "ga0", "$k", "$o", "none"}},
        {'c', {"?c", "?c", "^c", "^c", "pc0", "gc0"}},
        {'e', {"?e", "^e", "^e", "pe0", "ge0"}},
        {'m', {"?m", "^m", "^m", "~m", "now"}},
    };
    return patterns.at(sort);
}

Patterns operations(char sort) {
    static const std::map<char, List> patterns{
        {'f', float_operations()},
        {'i', {"($i + $i)",      "($i - $i)",   "($i * $i)",   "($i % $i)",       "(-($i))",
               "abs($i)",        "sign($i)",    "min($i, $i)", "max($i, $i, $i)", "clamp($i, $i, $i)",
               "if($b, $i, $i)", "int($n)",     "int($b)",     "int($i / $i)",    "int($j)",
               "div($j, $j)",    "div($n, $n)", "$k.@i",       "$o.@i",           "host_tally($j)"}},
        {'j',
         {"$i", "$i", "$i", "($j / $j)", "($j / $j)", "($j + $j)", "($j - $j)", "($j * $j)", "($j % $j)",
          "(-($j))", "abs($j)", "min($j, $j)", "max($j, $j)", "clamp($j, $j, $j)", "if($b, $j, $j)"}},
        {'b', bool_operations()},
        {'u', vector_operations() +
                  List{"vec2($n, $n)", "vec2(^u.y, ^u.x)", "rotate($u, $n)", "host_flatten($w)", "net($w)"}},
        {'w', vector_operations() +
                  List{"vec3($n, $n, $n)", "vec3(^w.z, ^w.x, ^w.y)", "cross($w, $w)", "host_lift($u, $b)"}},
        {'s', {"if($b, $s, $s)", "$k.@s", "$o.@s"}},
        {'k', {"if($b, $k, $k)", "if($b, $k, none)", "$k.@k", "$o.@o"}},
        {'o', {"if($b, $o, $o)", "if($b, none, $o)", "$k.@o", "$o.@k"}},
        {'a', {"if($b, $a, $a)", "$k.@a", "$o.@a", "host_pick($s)"}},
        {'c', {"if($b, $c, $c)", "if($b, $c, none)", "$c.@c", "$k.@c"}},
        {'e', {"if($b, $e, $E)", "if($b, #e, $e)", "$c.@e", "$o.@e", "host_hue($E)"}},
        {'m', {"($m + $n)", "($n + $m)", "($m - $n)", "if($b, $m, $m)", "$c.@m", "$k.@m", "host_when($m)"}},
    };
    return patterns.at(sort);
}

Patterns aggregates(char sort) {
    static const List vectors{"sum(members, $v)", "avg(members, $v)", "sum(members, $v, $b)",
                              "avg(members, ?v, $b)"};
    static const std::map<char, List> patterns{
        {'f',
         {"sum(members, $f)", "sum(members, ?f, $b)", "avg(members, $n)", "avg(members, $n, $b)",
          "min(members, $f)", "min(members, ?f, $b)", "max(members, ?f)", "max(members, $f, $b)"}},
        {'i',
         {"count(members)", "count(members, $b)", "sum(members, $i)", "sum(members, $i, $b)",
          "min(members, $i)", "max(members, $i, $b)"}},
        {'b', {"any(members, $b)", "all(members, $b)"}},
        {'u', vectors},
        {'w', vectors},
        {'M', {"best(members, $n)", "best(members, ?f)", "best(members, $n, $b)"}},
    };
    const auto found = patterns.find(sort);
    return found != patterns.end() ? Patterns(found->second) : Patterns();
}

Patterns tasks() {
    static const List patterns{"task_walk($u, $n)", "task_greet($a, $j, $b)", "task_nap()"};
    return patterns;
}

Patterns statements() {
    static const List patterns{"^f = $f",
                               "^f = $f",
                               "^f = $f",
                               "^f = $f",
                               "^f = $n",
                               "^f += $n",
                               "^f -= $n",
                               "^f *= $n",
                               "^f /= $n",
                               "^f %= $n",
                               "^i = $j",
                               "^i = $j",
                               "^i += $j",
                               "^i -= $j",
                               "^i *= $j",
                               "^i /= $j",
                               "^i %= $j",
                               "^b = $b",
                               "^b = $b",
                               "^u = $u",
                               "^u = $u",
                               "^u += $u",
                               "^u *= $n",
                               "^u.x = $n",
                               "^u.y -= $n",
                               "^w = $w",
                               "^w = $w",
                               "^w -= $w",
                               "^w /= $n",
                               "^w.z = $n",
                               "^w.x += $n",
                               "^s = $s",
                               "^k = $k",
                               "^k = none",
                               "^o = $o",
                               "va0 = $a",
                               "host_ping()",
                               "host_note($n, $j, $b)",
                               "host_mark($u, $w, $a, $s)"};
    return patterns;
}

Patterns conditions() {
    static const List patterns{"$b", "$b and ?f < -2", "?f > 2.5 and $b", "?i == #i or ?f > 3 and $b",
                               "random() < 0.15"};
    return patterns;
}

Patterns durations() {
    static const List patterns{"0",       "50ms",    "0.1s",      "0.25",          "1",
                               "~f / 16", "^f / 16", "$n * 0.05", "random(0, 0.2)"};
    return patterns;
}

Patterns periods() {
    static const List patterns{"0", "50ms", "0.1s", "0.3s", "1 / 60", "?f / 16", "random(0.02, 0.2)"};
    return patterns;
}

Patterns scores() {
    static const List patterns{"1", "3", "0.4", "0", "?f", "?f", "?i", "$n", "random()"};
    return patterns;
}

Patterns resources() {
    static const List patterns{"io0.seats", "io0.seats", "io0.seats", "io0.tools",
                               "ik0.seats", "$o.seats",  "$k.tools"};
    return patterns;
}

Patterns tasks_with_results() {
    static const List patterns{"^f = task_walk($u, $n)", "^u.y = task_walk(^u, ^f)",
                               "^i = task_greet($a, $j, $b)", "^f = task_greet($a, ^i, $b)"};
    return patterns;
}

Patterns timers_of_events() {
    static const List patterns{"abs(event.ef) / 16 + 0.01", "event.ei % 4 * 0.03 + random(0, 0.1)",
                               "if(event.name == 'poke', 20ms, ?f / 16)"};
    return patterns;
}

Patterns common_statements() {
    static const List patterns{"^f = ~f",
                               "^f = #f",
                               "^f = ?f",
                               "^i = ~i",
                               "^b = ~b",
                               "^f += ~f",
                               "^f -= ~f * dt",
                               "^i += #i",
                               "^f += ^f * dt",
                               "^f += ?f * ~f",
                               "^f -= ^f * #f",
                               "^f += ~f * ?f",
                               "vf0 = min(vf0 + ~f * dt, ~f)",
                               "vf1 = max(vf1 - ~f, ~f)",
                               "vf2 = min(vf2 + #f, #f)",
                               "^f = min(^f + ~f, ~f)",
                               "^f = max(~f, ^f + ~f)",
                               "^u += ^u * dt",
                               "^u = ?u"};
    return patterns;
}

Patterns common_conditions() {
    static const List patterns{"?f < -3",      "?f <= -3.5",         "?f > 3",
                               "?f >= 3.75",   "2.5 < ?f",           "?f == ~f",
                               "?f < ~f",      "^f <= #f",           "?i > 4",
                               "?i == ~i",     "?f > 1 and ?f < -1", "?f < -3.5 or ?f > 3.5",
                               "not (?f < 3)", "?f != ~f and ?b"};
    return patterns;
}

}  // namespace formic::property::grammar
