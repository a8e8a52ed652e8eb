extends SceneTree
## Plays with the reference's session that saves its token, and reports the account's id. It is
## given the server's address, and perhaps a token to find in its file.

const Remembering := preload("res://remembering.gd")


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() > 1:
		FileAccess.open(Remembering.TOKEN_FILE, FileAccess.WRITE).store_string(arguments[1])
	var session := Remembering.new()
	root.add_child(session)
	var result := await session.start(arguments[0])
	if result.ok:
		result = await session.play("arena")
	print("report %s" % session.account.get("id") if result.ok else result.error.message)
	quit(0 if result.ok else 1)
