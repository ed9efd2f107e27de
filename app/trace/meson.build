app_dependencies += dependency('libcrypto', include_type: 'system')

subdir('read')
subdir('write')
