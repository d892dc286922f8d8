; The Windows installer, for Inno Setup 6.3 or later. packaging/freeze.py compiles it and supplies Version.

[Setup]
AppId=regviz
AppName=regviz
AppVersion={#Version}
VersionInfoVersion={#Version}
DefaultDirName={autopf}\regviz
DisableProgramGroupPage=yes
; For one user, so that it installs on a lecture room's computer without an administrator.
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
ChangesEnvironment=yes
SetupIconFile=..\..\build\regviz\regviz.ico
UninstallDisplayIcon={app}\regvizw.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: path; Description: "Add the regviz command to my PATH"
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\..\dist\regviz\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\regviz"; Filename: "{app}\regvizw.exe"
Name: "{autodesktop}\regviz"; Filename: "{app}\regvizw.exe"; Tasks: desktopicon

[Registry]
Root: HKCU; Subkey: "Software\Classes\.regviz"; ValueType: string; ValueData: "regviz.scene"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.scene"; ValueType: string; ValueData: "regviz scene"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.scene\DefaultIcon"; ValueType: string; ValueData: "{app}\regvizw.exe,0"
Root: HKCU; Subkey: "Software\Classes\regviz.scene\shell\open\command"; ValueType: string; ValueData: """{app}\regvizw.exe"" ""%1"""
Root: HKCU; Subkey: "Software\Classes\.regviz-lesson"; ValueType: string; ValueData: "regviz.lesson"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.lesson"; ValueType: string; ValueData: "regviz lesson"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.lesson\DefaultIcon"; ValueType: string; ValueData: "{app}\regvizw.exe,0"
Root: HKCU; Subkey: "Software\Classes\regviz.lesson\shell\open\command"; ValueType: string; ValueData: """{app}\regvizw.exe"" ""%1"""
Root: HKCU; Subkey: "Software\Classes\.regviz-assignment"; ValueType: string; ValueData: "regviz.assignment"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.assignment"; ValueType: string; ValueData: "regviz assignment"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.assignment\DefaultIcon"; ValueType: string; ValueData: "{app}\regvizw.exe,0"
Root: HKCU; Subkey: "Software\Classes\regviz.assignment\shell\open\command"; ValueType: string; ValueData: """{app}\regvizw.exe"" ""%1"""
Root: HKCU; Subkey: "Software\Classes\.regviz-handin"; ValueType: string; ValueData: "regviz.handin"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.handin"; ValueType: string; ValueData: "regviz hand-in"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\regviz.handin\DefaultIcon"; ValueType: string; ValueData: "{app}\regvizw.exe,0"
Root: HKCU; Subkey: "Software\Classes\regviz.handin\shell\open\command"; ValueType: string; ValueData: """{app}\regvizw.exe"" ""%1"""
Root: HKCU; Subkey: "Environment"; ValueType: expandsz; ValueName: "Path"; ValueData: "{olddata};{app}"; Tasks: path; Check: IsOffPath

[Run]
Filename: "{app}\regvizw.exe"; Description: "{cm:LaunchProgram,regviz}"; Flags: nowait postinstall skipifsilent

[Code]
function UserPath: String;
begin
  if not RegQueryStringValue(HKEY_CURRENT_USER, 'Environment', 'Path', Result) then
    Result := '';
end;

function PlaceOnPath: Integer;
begin
  Result := Pos(Uppercase(ExpandConstant(';{app};')), Uppercase(UserPath + ';'));
end;

function IsOffPath: Boolean;
begin
  Result := PlaceOnPath = 0;
end;

procedure CurUninstallStepChanged(CurUninstallStep: TUninstallStep);
var
  Path: String;
begin
  if (CurUninstallStep = usUninstall) and not IsOffPath then
  begin
    Path := UserPath;
    Delete(Path, PlaceOnPath, Length(ExpandConstant(';{app}')));
    RegWriteExpandStringValue(HKEY_CURRENT_USER, 'Environment', 'Path', Path);
  end;
end;
