if not have_scripts
  subdir_done()
endif

targets = static_library('fuzz_targets', 'targets.c', 'libfuzzer.c', dependencies: app)
test('fuzz', executable('test_fuzz', 'test_fuzz.c', '../export/folder.c', link_with: targets,
  dependencies: [app, cmocka]), args: meson.current_source_dir() / 'seeds', timeout: 120)

# For run.sh, which sets up a build with clang.
executable('libfuzzer', link_whole: targets, link_args: '-fsanitize=fuzzer', dependencies: app,
  build_by_default: false)
