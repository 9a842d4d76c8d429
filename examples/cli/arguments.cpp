#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "new/project.hpp"
#include "text.hpp"
#include "values.hpp"

namespace cli {
namespace {

/// `-` is standard input, and `-1x4` is a shape for the planner to refuse.
bool is_flag(const std::string& word) {
  return word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9');
}

Command parse_command(const std::string& word) {
  const std::vector<std::string> names = {"plan", "batch", "socs", "new", "help", "version"};
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) {
    throw BadInput("unknown command " + quote(word) +
                   suggest(word, names, "expected new, plan, batch or socs"));
  }
  return static_cast<Command>(found - names.begin());
}

std::vector<std::string> flags_of(Command command) {
  std::vector<std::string> flags = {"--help", "--version"};
  if (command == Command::new_project) {
    for (const ProjectOption& option : project_options()) {
      flags.push_back(as_flag(option.name));
    }
    return flags;
  }
  flags.insert(flags.begin(), {"--format", "--verify", "--verify-limit", "--encoding", "--op"});
  for (const std::string& setting : setting_names()) {
    if (setting != "inputs") {
      flags.push_back(as_flag(setting));
    }
  }
  return flags;
}

void require_known(Command command, const std::string& name, const std::string& word) {
  const std::vector<std::string> flags = flags_of(command);
  if (word.compare(0, 2, "--") != 0 || std::count(flags.begin(), flags.end(), as_flag(name)) == 0) {
    throw BadInput("unknown option " + quote(word) +
                   suggest(as_flag(guessed_setting(name)), flags, "see 'brctile --help'"));
  }
}

/// Null for `auto`.
const Encoding* parse_encoding(const std::string& text) {
  std::vector<std::string> names = {"auto"};
  for (const Encoding& encoding : encodings) {
    names.push_back(plain(encoding.name));
  }
  const int choice = parse_choice(text, names);
  return choice == 0 ? nullptr : &encodings[choice - 1];
}

void apply_flag(Arguments& arguments, const std::string& name, const std::string& value) {
  if ((name == "encoding" || name == "op") && arguments.command != Command::batch) {
    throw BadInput(as_flag(name) + " is for 'brctile batch' only");
  }
  if (arguments.command == Command::new_project) {
    arguments.project_options.emplace_back(name, value);
  } else if (name == "encoding") {
    arguments.encoding = parse_encoding(plain(value));
  } else if (name == "op") {
    const std::vector<std::string_view> names = split(value, ',');
    arguments.operators.insert(arguments.operators.end(), names.begin(), names.end());
  } else if (name == "format") {
    if (arguments.command != Command::plan) {
      throw BadInput("--format is for 'brctile plan' only");
    }
    arguments.format = static_cast<Format>(parse_choice(plain(value), {"text", "json", "html"}));
  } else if (name == "verify") {
    arguments.verify = parse_switch(plain(value));
  } else if (name == "verify_limit") {
    arguments.verify_limit = parse_integer(plain(value));
    if (arguments.verify_limit < 0) {
      throw BadInput("--verify-limit " + quote(value) + " is negative");
    }
  } else if (const Setting* setting = find_setting(name)) {
    setting->apply(arguments.settings, value);
  } else {
    throw BadInput(as_flag(name) + " takes no value");
  }
}

void check_operands(Arguments& arguments) {
  const std::size_t count = arguments.operands.size();
  if (arguments.command == Command::plan && count == 0) {
    throw BadInput("plan needs a shape, as in: brctile plan 128x768 768");
  }
  if (arguments.command == Command::batch && count != 1) {
    throw BadInput(fmt::format("batch needs one file, or - for standard input; got {}", count));
  }
  if (arguments.command == Command::new_project && count != 1) {
    throw BadInput(
        fmt::format("new needs one name, as in: brctile new BiasAdd --inputs x,bias --formula 'x + "
                    "bias'; got {}",
                    count));
  }
  if (arguments.command == Command::socs && count != 0) {
    throw BadInput("socs takes no argument; got " + quote(arguments.operands[0]));
  }
  if (arguments.command == Command::plan) {
    find_setting("inputs")->apply(arguments.settings,
                                  fmt::format("{}", fmt::join(arguments.operands, ";")));
  }
}

}  // namespace

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (const std::string& word : words) {
    if (word == "--help" || word == "-h" || word == "--version") {
      arguments.command = word == "--version" ? Command::version : Command::help;
      return arguments;
    }
  }
  if (words.empty()) {
    throw BadInput("no command; try 'brctile plan 128x768 768', or 'brctile --help'");
  }
  arguments.command = parse_command(words[0]);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!is_flag(word)) {
      arguments.operands.push_back(word);
      continue;
    }
    const std::size_t equals = word.find('=');
    const std::string flag = word.substr(0, equals);
    const std::string name =
        plain_name(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
    require_known(arguments.command, name, flag);
    if (equals != std::string::npos) {
      apply_flag(arguments, name, word.substr(equals + 1));
    } else if (name == "verify") {
      arguments.verify = true;
    } else if (i + 1 < words.size() && words[i + 1].compare(0, 2, "--") != 0) {
      apply_flag(arguments, name, words[++i]);
    } else {
      throw BadInput(as_flag(name) + " needs a value");
    }
  }
  check_operands(arguments);
  return arguments;
}

std::string usage() {
  std::string text =
      "brctile plans the tiling of broadcast operators for Ascend NPUs.\n\n"
      "  brctile new NAME [options]        write an operator's project, with its test\n"
      "  brctile plan SHAPE... [options]   explain one plan\n"
      "  brctile batch FILE [options]      plan each row of a table; FILE may be -\n"
      "  brctile socs                      list the presets\n\n"
      "Options of new:\n\n";
  for (const ProjectOption& option : project_options()) {
    text += fmt::format("  {:<21}{}\n", as_flag(option.name), option.help);
  }
  text +=
      "\nOptions of plan and batch:\n\n"
      "Shapes: 4x1x8, 4,1,8, [4, 1, 8], (4,1,8) or scalar. Lists are separated by ';'.\n"
      "A table needs an 'inputs' column and may have an 'id'. These options are columns too\n"
      "(core_num for --core-num), and a non-empty cell overrides the flag:\n\n";
  for (const Setting& setting : all_settings()) {
    if (setting.help != nullptr) {
      text += fmt::format("  {:<21}{}\n", as_flag(setting.name), setting.help);
    }
  }
  return text +
         "\nFlags only:\n\n"
         "  --format             for plan: text (default), json or html\n"
         "  --verify             run the plan on the simulator\n"
         "  --verify-limit       skip outputs of more elements; default 67108864\n"
         "  --encoding           for batch: utf-8, utf-16le, utf-16be, gbk or latin-1; default: "
         "auto,\n"
         "                       which follows a byte-order mark, and else converts nothing\n"
         "  --op                 for batch, in a profiler's or operator test table: the\n"
         "                       operators to plan, as in Add,Mul; default: all that broadcast\n"
         "  --help, --version\n\n"
         "Exit status: 0 if all is well, 1 if a plan or its verification failed or if --verify\n"
         "verified nothing, 2 for a wrong call or an unreadable file.\n";
}

}  // namespace cli
