#include <exception>
#include <new>

#include "commands.hpp"
#include "console.hpp"

int main(int argc, char** argv) {
    using namespace formic::cli;
    try {
        const formic::Result<Exit> exit = dispatch(argc, argv);
        if (!exit) write_error(exit.error());
        const formic::Status written = finish_output();
        if (written) return static_cast<int>(exit ? *exit : Exit::BadInput);
        write_error(written.error());
    } catch (const std::bad_alloc&) {
        write_note("error: out of memory\n");
    } catch (const std::exception& exception) {
        write_error(formic::Error(exception.what()));
    }
    return static_cast<int>(Exit::BadInput);
}
