# Signing is read from the environment: see docs/development.md. Without it the installers are unsigned.
appId: app.sitewalk.desktop
productName: Sitewalk
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: assets
files:
  - dist/**
  - assets/**
  - LICENSE
  - THIRD-PARTY-NOTICES.md
  # Both Mac architectures are installed when the dmgs are built, and each needs only its own library.
  - "!node_modules/@duckdb/node-bindings-!(${platform}-${arch})/**"
  - "!node_modules/**/*.{map,d.ts}"
  - "!node_modules/puppeteer-core/{src,lib/es5-iife}"
# DuckDB's binding is Node-API and needs no rebuild, but it loads a shared library that must lie beside it on disk.
npmRebuild: false
asarUnpack:
  - node_modules/@duckdb/node-bindings-*/**
publish: null

fileAssociations:
  - ext: sitewalk
    name: Sitewalk audit
    mimeType: application/x-sitewalk-audit
    role: Viewer

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # The app has no cookies, and encrypting them makes an unsigned Mac build ask for the keychain.
  enableCookieEncryption: false
  # Flipping a fuse breaks the signature without which Apple silicon starts no program.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]
win:
  target: nsis
nsis:
  oneClick: false
  # Windows registers a file type only for an installation for all users.
  perMachine: true
  allowToChangeInstallationDirectory: true
linux:
  category: Development
  maintainer: The Sitewalk authors
  synopsis: Site auditor for SEO consultants
  syncDesktopName: true
  target: [AppImage, deb]
appImage:
  # The default is --no-sandbox.
  executableArgs: []
