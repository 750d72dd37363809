import pytest

from tests.cases import definition
from toolmend.understanding import Understander

NOW = "2031-03-07T10:00:00+08:00"
DAY = {"type": "string", "format": "date"}


def write(name, description, **properties):
    return Understander([definition(name, properties, list(properties), "write", description)])


cancel = write("cancel_order", "Cancel an order. 取消订单。", order_id="string")
refund = write("refund_order", "Refund an order. 给订单退款。", order_id="string", amount="number")
lock = write("lock_user", "Lock a user account. 锁定用户。", user_id="string")
move = write("move_meeting", "Move a meeting. 会议改期。", meeting_id="string", new_date=DAY)
heat = write("set_thermostat", "Set the thermostat, in Celsius.", temperature="number")
book = write("book_room", "Book a room.", guests="integer")
send = write("send_invoice", "Send the invoice by email.", email="string")
erase = write("delete_file", "Delete a file.", path="string")
purge = write("delete_backups", "Delete the backups older than some days. 删除旧备份。", days="integer")


@pytest.mark.parametrize(
    ("desk", "text"),
    [
        (cancel, "Hi, I'd like to cancel my order A-17, thanks"),
        (cancel, "Could you please cancel order A-17?"),
        (cancel, "麻烦帮我把订单A-17取消掉"),
        (cancel, "能帮我取消订单A-17吗？"),
        (refund, "I want a refund of $30 on order A-17"),
        (lock, "锁定用户U-3"),
        (move, "会议M-4改期到明天"),
        (heat, "Set the thermostat to 21 degrees"),
        (send, "Send the invoice to li@example.com"),
        (move, "Move meeting M-4 to next Tuesday"),
        (book, "Reserve a room for 2 guests"),
    ],
)
def test_a_plain_order_is_complete(desk, text):
    assert desk.understand(text, now=NOW).complete


@pytest.mark.parametrize(
    ("desk", "text"),
    [
        (cancel, "Can I cancel order A-17?"),
        (cancel, "Cancel order A-17?"),
        (cancel, "Cancel order A-17 unless it has shipped"),
        (cancel, "Cancel order A-17 tomorrow"),
        (cancel, "Cancel order A-17... no wait, don't"),
        (cancel, "Someone cancelled order A-17"),
        (cancel, "Undo the cancellation of order A-17"),
        (cancel, "取消订单A-17要手续费吗"),
        (cancel, "我已经取消订单A-17了"),
        (cancel, "取消订单A-17，算了"),
        (refund, "I got a $30 refund on order A-17"),
        (lock, "User account U-3"),
        (lock, "用户U-3"),
        (send, "Send an email to li@example.com"),
    ],
)
def test_what_is_no_order_is_not(desk, text):
    assert not desk.understand(text, now=NOW).complete


@pytest.mark.parametrize(
    ("desk", "text"),
    [
        (cancel, "Cancel order A-17 and also A-18"),
        (refund, "Refund order A-17 minus $5"),
        (refund, "Refund $30 plus tax on order A-17"),
        (refund, "订单A-17退款2件"),
        (move, "Move meeting M-4 from next Tuesday"),
        (move, "明天的会议M-4改期"),
        (heat, "Set the thermostat 2 degrees warmer"),
        (heat, "Set the thermostat to 70°F"),
        (move, "Move meeting M-4 on March 12"),
        (refund, "Refund the $80 order A-17"),
        (erase, "Delete the files in /srv/data"),
        (book, "Book 2 rooms"),
        (purge, "删除最近30天的备份"),
    ],
)
def test_a_value_that_may_mean_something_else_is_not_settled_by_the_intent(desk, text):
    (offer,) = desk.mender.toolset.offers
    assert not desk.understand(text, now=NOW, intent=offer.name).complete


def test_the_question_shows_the_call():
    (question,) = cancel.understand("Cancel order A-17, oops, A-18").questions
    assert question.text == "Do you want this done now? Cancel an order. (order_id: A-18)"


@pytest.mark.parametrize(("name", "is_complete"), [("get_order", True), ("get_and_delete_order", False)])
def test_with_no_declared_effect_the_name_decides(name, is_complete):
    schema = {"type": "object", "properties": {"order_id": {"type": "string"}}}
    desk = Understander([{"name": name, "parameters": schema}])
    assert desk.understand("I wonder about order A-17", intent=name).complete == is_complete


@pytest.mark.parametrize(
    ("name", "description"), [("mark_as_read", "Mark a booking as read."), ("check_in_guest", "Check in a booking.")]
)
def test_a_verb_of_reading_inside_a_name_makes_no_read(name, description):
    schema = {"properties": {"booking_id": {"type": "string"}}, "required": ["booking_id"]}
    desk = Understander([{"name": name, "description": description, "parameters": schema}])
    assert desk.understand("What about booking B-17?").intent is None
