#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "../text.hpp"
#include "files.hpp"

// GCC 7.3 has no <filesystem>, so this file calls POSIX.

namespace cli {
namespace {

[[noreturn]] void fail_to(const char* action, const std::string& path) {
  const int cause = errno;
  throw BadInput(fmt::format("cannot {} {}: {}", action, printable(path), std::strerror(cause)));
}

void require_empty(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (listing == nullptr) {
    fail_to("write into", folder);
  }
  while (const dirent* entry = readdir(listing.get())) {
    if (const std::string name = entry->d_name; name != "." && name != "..") {
      throw BadInput(
          fmt::format("the folder {} is not empty, and nothing was written; choose another with "
                      "--out, or add to a project with --into",
                      printable(folder)));
    }
  }
}

/// Creates each folder that stands before a `/` in the path.
void make_folders(const std::string& path, std::vector<std::string>& created) {
  for (std::size_t end = path.find('/', 1); end != path.npos; end = path.find('/', end + 1)) {
    const std::string folder = path.substr(0, end);
    if (mkdir(folder.c_str(), 0777) == 0) {
      created.push_back(folder);
    } else if (errno != EEXIST) {
      fail_to("create", folder);
    }
  }
}

void write_new(const std::string& path, const std::string& text,
               std::vector<std::string>& created) {
  std::FILE* file = std::fopen(path.c_str(), "wbx");
  if (file == nullptr) {
    fail_to("create", path);
  }
  created.push_back(path);
  const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !is_written) {
    fail_to("write", path);
  }
}

}  // namespace

void write_files(const std::string& folder, const std::vector<File>& files, bool may_have_files) {
  std::vector<std::string> created;
  try {
    make_folders(folder + "/", created);
    if (!may_have_files) {
      require_empty(folder);
    }
    for (const File& file : files) {
      const std::string path = folder + "/" + file.path;
      make_folders(path, created);
      write_new(path, file.text, created);
    }
  } catch (const BadInput&) {
    for (; !created.empty(); created.pop_back()) {
      std::remove(created.back().c_str());
    }
    throw;
  }
}

}  // namespace cli
